#pragma once

#include <span>
#include <vector>

#include "sde/solver.hpp"
#include "snapshots/data/training_points.hpp"
#include "snapshots/weak_form/generator.hpp"

namespace driftline::snapshots {

// This is one thread's workspace for the weak Fokker-Planck objective of a critic f,
//   mean f(observed at the end) - mean f(observed at the start) - the integral of mean F,
// where F is the SDE's generator applied to f along simulated paths, and the integral is the
// trapezoid sum over the solver's steps. It vanishes for every f if the SDE is the data's.
class WeakObjective {
 public:
  explicit WeakObjective(const sde::Sde& sde);

  // Draws `count` points of snapshot `from`, and keeps every step of their paths up to `to`.
  void simulate(const Series& series, int from, int to, int count, base::Random& random);

  struct Grads {
    float* critic = nullptr;  // The gradient in the critic's weights is added here.
    float* sde = nullptr;     // Or that in the SDE's is added here, with the paths held constant.
    float factor = 1;
  };

  // Returns the objective up to snapshot `to` of the last simulation. With `samples` above zero,
  // that many random steps of each path stand for the whole sum, without bias.
  double evaluate(const Critic& critic, int to, int samples, base::Random& random,
                  const Grads& grads);

  // Simulates fresh paths as `simulate` does, and adds `factor` times the objective's whole
  // gradient in the SDE, for the critic of each snapshot after `from`. Returns the sum of their
  // objectives.
  //
  // By Ito's formula, the start's term and the integral add up to the mean of f at the paths' ends,
  // so the gradient can pass back along the paths. Holding the paths constant leaves that out. The
  // drift then follows the critic's slope midway, where nothing has trained the critic.
  double differentiate_paths(const Series& series, int from, std::span<const Critic* const> critics,
                             int count, base::Random& random, float* gradient, float factor);

 private:
  void start(const Series& series, int from, int count, base::Random& random, float* gradient);
  double observed_mean(const Critic& critic, int to, base::Random& random, const Grads& grads);
  double add_end_grads(const Critic& critic, nn::Rows ends, float factor);
  double mean_value(const Critic& critic, nn::Rows points, float* gradient, float factor);
  void add_node(const Critic& critic, std::size_t node, int path, double weight,
                const Grads& grads);
  void integrate(const Critic& critic, const Grads& grads);

  const sde::Sde& sde_;
  sde::Solver solver_;
  sde::DriftTape drift_;
  Generator generator_;
  nn::Floats sigma_;
  nn::Floats unused_gradient_;  // A tape records nothing unless it has a gradient.

  const Series* series_ = nullptr;
  int from_ = 0;
  int count_ = 0;
  nn::Matrix paths_;                   // Each node of the sum has `count_` rows.
  std::vector<double> times_;          // Each node has a time.
  std::vector<std::size_t> arrivals_;  // Each snapshot has a node.
  nn::Matrix covariates_, observed_, point_grads_;

  // These points wait for the generator.
  nn::Matrix pending_, pending_covariates_;
  std::vector<float> pending_times_, pending_weights_;
  double integral_ = 0;
};

}  // namespace driftline::snapshots

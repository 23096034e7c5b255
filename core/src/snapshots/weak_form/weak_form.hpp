#pragma once

#include <span>
#include <vector>

#include "sde/solver.hpp"
#include "snapshots/training_points.hpp"
#include "snapshots/weak_form/generator.hpp"

namespace driftline::snapshots {

// One thread's workspace for the weak Fokker-Planck objective of a critic f,
//   mean f(observed at the end) - mean f(observed at the start) - the integral of mean F,
// where F is the SDE's generator applied to f along simulated paths, and the integral is the
// trapezoid sum over the solver's steps. It vanishes for every f if the SDE is the data's.
class WeakObjective {
 public:
  WeakObjective(const sde::Sde& sde, const TrainingPoints& population);

  // Draws `count` points of snapshot `from`, and keeps every step of their paths up to `to`.
  void simulate(int from, int to, int count, base::Random& random);

  struct Grads {
    float* critic = nullptr;  // the gradient in the critic's weights is added here, or else
    float* sde = nullptr;     // that in the SDE's, with the paths held constant
    float factor = 1;
  };

  // The objective up to snapshot `to` of the last simulation. With `samples` above zero, that many
  // random steps of each path stand for the whole sum, without bias.
  double evaluate(const Critic& critic, int to, int samples, base::Random& random,
                  const Grads& grads);

 private:
  double mean_value(const Critic& critic, nn::Rows points, float* gradient, float factor);
  void add_node(const Critic& critic, std::size_t node, int path, double weight,
                const Grads& grads);
  void integrate(const Critic& critic, const Grads& grads);

  const sde::Sde& sde_;
  const TrainingPoints& population_;
  sde::Solver solver_;
  sde::DriftTape drift_;
  Generator generator_;
  nn::Floats sigma_;

  int from_ = 0;
  int count_ = 0;
  nn::Matrix paths_;                   // `count_` rows for each node
  std::vector<double> times_;          // of each node
  std::vector<std::size_t> arrivals_;  // the node of each snapshot
  nn::Matrix observed_;

  // Points that wait for the generator.
  nn::Matrix pending_;
  std::vector<float> pending_times_, pending_weights_;
  double integral_ = 0;
};

}  // namespace driftline::snapshots

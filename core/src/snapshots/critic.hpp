#pragma once

#include <span>
#include <vector>

#include "net/network.hpp"

namespace driftline {

// A test function with a Lipschitz constant of 1: a tanh network, each of whose layers is divided
// by its largest singular value (Miyato et al. 2018).
class Critic {
 public:
  static constexpr int k_width = 32;

  Critic(int dimension, Random& random);

  // Updates `weights` after a change to `raw`, by rounds of power iteration.
  void normalise(int rounds = 1);

  // Turns a gradient in `weights` into the gradient in `raw`.
  void pull_back(Floats& gradient) const;

  void expose(std::vector<std::span<float>>& state);

  // The network's inputs for these points.
  void look(Rows points, int count, Rows inputs) const;

  // The network sees (x - centre) * gain. Its layers cannot bend on a scale below 1, so this is
  // what lets it see the shape of a narrow cloud.
  Floats centre, gain;
  Network network;
  Parameters raw;      // what is trained
  Parameters weights;  // what is evaluated

 private:
  struct Singular {
    Floats left;
    Floats right;
    float value = 1;
  };
  std::vector<Singular> singulars_;
};

// One thread's workspace for the generator of an SDE applied to a critic f,
//   F = g . grad f + sum_i sigma_i^2 / 2 * d^2 f / dx_i^2.
// One pass carries forward each unit's value, its own F, and its slope along each sigma_i e_i.
class Generator {
 public:
  explicit Generator(int dimension);

  // As many points as keep a pass in the cache.
  [[nodiscard]] int capacity() const { return capacity_; }

  // F at each point, in the first column. Views last until the next call.
  Rows forward(const Critic& critic, Rows points, Rows drifts, const float* sigma, int count);

  // Differentiates the sum of shares[i] * F(point i) of the last pass. Adds its gradient in the
  // critic's `weights`.
  void backward(const float* shares, float* gradient);

  // The same, but returns its slopes in the drifts, and adds those in the logarithms of sigma.
  Rows backward_to_sde(const float* shares, float* log_sigma_slopes);

 private:
  void apply_gain(Rows from, Rows to) const;
  void propagate(const float* shares, float* gradient);

  int dimension_;
  int capacity_;
  const Critic* critic_ = nullptr;
  int count_ = 0;
  // Each holds `count_` rows of values, as many of F, and as many for each coordinate's slope.
  std::vector<Matrix> inputs_;  // of each layer
  std::vector<Matrix> sums_;    // of each hidden layer, before its tanh
  Matrix output_, slopes_, next_slopes_, input_slopes_;
};

}  // namespace driftline

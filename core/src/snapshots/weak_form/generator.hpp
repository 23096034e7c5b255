#pragma once

#include <vector>

#include "snapshots/weak_form/critic.hpp"

namespace driftline::snapshots {

// This is one thread's workspace for the generator of an SDE applied to a critic f,
//   F = g . grad f + sum_i sigma_i^2 / 2 * d^2 f / dx_i^2.
// One pass carries forward each unit's value, its own F, and its gradient along each sigma_i e_i.
class Generator {
 public:
  explicit Generator(int dimension);

  // This many points keep a pass in the cache.
  [[nodiscard]] int capacity() const { return capacity_; }

  // F at each point, in the first column. Views last until the next call.
  nn::Rows forward(const Critic& critic, nn::Rows points, nn::Rows drifts, const float* sigma,
                   int count);

  // Differentiates the sum of shares[i] * F(point i) of the last pass. Adds its gradient in the
  // critic's `weights`, if there is one to add to.
  void backward(const float* shares, float* gradient);

  // Does the same, but returns its gradients in the drifts, and adds those in the logarithms of
  // sigma.
  nn::Rows backward_to_sde(const float* shares, float* log_sigma_grads);

 private:
  void apply_gain(nn::Rows from, nn::Rows to) const;

  int dimension_;
  int capacity_;
  const Critic* critic_ = nullptr;
  int count_ = 0;
  // Each holds `count_` rows of values, as many of F, and as many for each coordinate's gradient.
  std::vector<nn::Matrix> inputs_;  // Each layer has these inputs.
  std::vector<nn::Matrix> sums_;    // Each hidden layer has these sums before its tanh.
  nn::Matrix output_, grads_, next_grads_, input_grads_;
};

}  // namespace driftline::snapshots

#pragma once

#include <vector>

#include "nn/tape.hpp"
#include "sde/sde.hpp"

namespace driftline::sde {

// One thread's workspace for evaluating a drift many times and then differentiating the
// evaluations, last first. It leaves out the mean path. Rows have zeros after the last coordinate.
class DriftTape {
 public:
  explicit DriftTape(const Sde& sde);

  // Backward passes add to `gradient`. Without one nothing is recorded.
  void reset(float* gradient = nullptr);

  // Gives the covariates of the points of later calls, one row for each point.
  void set_covariates(nn::Rows covariates) { covariates_ = covariates; }

  // Returns the drift at each point. Row r is at times[r * time_stride]. The view lasts until the
  // next call.
  nn::Rows forward(nn::Rows points, int count, const float* times, int time_stride = 0);

  // Takes the loss's gradient in the drift, and adds its gradient in the points to any
  // `point_grads`.
  void backward(nn::Rows drift_grads, int count, nn::Rows point_grads = {});

  // Adds the parts of the gradient that were put off. Call this after the last `backward`.
  void flush();

 private:
  void expand(nn::Rows terms, int count);
  void contract(nn::Rows terms, nn::Rows term_grads, int count);
  void bound(const float* variables);

  const Sde& sde_;
  nn::Rows covariates_;
  nn::Tape polynomial_;
  nn::Tape network_;
  std::vector<float> factors_;
  std::vector<float> factor_grads_;
};

}  // namespace driftline::sde

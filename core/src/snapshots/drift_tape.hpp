#pragma once

#include <vector>

#include "net/tape.hpp"
#include "snapshots/sde.hpp"

namespace driftline {

// One thread's workspace for evaluating a drift many times and then differentiating the
// evaluations, last first. It leaves out the mean path. Rows have zeros after the last coordinate.
class DriftTape {
 public:
  explicit DriftTape(const Sde& sde);

  // Backward passes add to `gradient`. Without one nothing is recorded.
  void reset(float* gradient = nullptr);

  // The drift at each point. Row r is at times[r * time_stride]. The view lasts until the next
  // call.
  Rows forward(Rows points, int count, const float* times, int time_stride = 0);

  // Takes the loss's slope in the drift, and adds its slope in the points to any `point_slopes`.
  void backward(Rows drift_slopes, int count, Rows point_slopes = {});

  // Settles the gradient.
  void flush();

 private:
  void expand(Rows terms, int count);
  void contract(Rows terms, Rows term_slopes, int count);
  void bound(const float* variables);

  const Sde& sde_;
  Tape polynomial_;
  Tape network_;
  std::vector<float> factors_;
  std::vector<float> factor_slopes_;
};

}  // namespace driftline

#pragma once

#include "net/tape.hpp"
#include "paths/lane.hpp"

namespace driftline {

// The 5% and 95% quantiles of a future measurement, as distances below and above the forecast. A
// network gives their logarithms from the forecast, the memory, the lead time and the covariates.
class Bands {
 public:
  explicit Bands(const JumpOde& model);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  // With a gradient, every band whose stop has values also adds its quantile loss's slope to it.
  void reset(float* gradient);

  // Asks for one more band. They are computed many at a time, the last of them by `finish`.
  void add(const Lane& lane, const Stop& stop, const float* state, const float* forecast);
  void finish();

  // Lower then upper, for each coordinate, before calibration. Not kept when training.
  [[nodiscard]] const float* distances(int band) const { return distances_[band]; }

 private:
  void learn(Rows outputs);

  const JumpOde& model_;
  Tape tape_;
  bool training_ = false;
  Matrix inputs_;
  std::vector<const Stop*> waiting_;
  std::vector<float> widenings_;
  Matrix distances_;
  int done_ = 0;
};

}  // namespace driftline

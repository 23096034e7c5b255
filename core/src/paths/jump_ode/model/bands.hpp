#pragma once

#include "nn/tape.hpp"
#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths::jump_ode {

// A band runs from the 5% to the 95% quantile, held as distances below and above the forecast. A
// network gives their logarithms from the forecast, the memory, the lead time and the covariates.
class Bands {
 public:
  explicit Bands(const JumpOde& model);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  // With a gradient, every band whose time point has values also adds its quantile loss's gradient
  // to it.
  void reset(float* gradient);

  // Asks for one more band. They are computed many at a time, the last of them by `finish`.
  void add(const PathState& path, const TimePoint& point, const float* state,
           const float* forecast);
  void finish();

  // Returns each coordinate's lower and upper distance, uncalibrated. Training keeps none.
  [[nodiscard]] const float* distances(int band) const { return distances_[band]; }

 private:
  void learn(nn::Rows outputs);

  const JumpOde& model_;
  nn::Tape tape_;
  bool training_ = false;
  nn::Matrix inputs_;
  std::vector<const TimePoint*> waiting_;
  std::vector<float> widenings_;
  nn::Matrix distances_;
  int done_ = 0;
};

}  // namespace driftline::paths::jump_ode

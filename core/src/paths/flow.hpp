#pragma once

#include "paths/lane.hpp"
#include "paths/readout.hpp"

namespace driftline {

// The vector field, of the state, times, the signature and the covariates. In the published model
// the anchor and (with feedback) the forecast follow the state, and all three go through tanh.
class Flow {
 public:
  Flow(const JumpOde& model, Readout& readout);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  // A whole step changes the state by this times the field.
  [[nodiscard]] float rate() const;

  Rows forward(LaneList lanes);

  // Zeros, to fill with the loss's slopes in the field before `backward`.
  [[nodiscard]] Rows pop(int count);

  // Adds to the lanes' slopes.
  void backward(LaneList lanes);

  // With feedback: a lane's forecast after `forward`, and a place for its slope after `pop`.
  [[nodiscard]] float* feedback(int row) { return feedback_[row]; }

  Tape tape;

 private:
  const JumpOde& model_;
  Readout& readout_;
  Matrix feedback_;
};

}  // namespace driftline

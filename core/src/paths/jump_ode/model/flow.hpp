#pragma once

#include "paths/jump_ode/model/path_state.hpp"
#include "paths/jump_ode/model/readout.hpp"

namespace driftline::paths {

// The vector field, of the state, times, the signature and the covariates. In the published model
// the anchor and (with feedback) the forecast follow the state, and all three go through tanh.
class Flow {
 public:
  Flow(const JumpOde& model, Readout& readout);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  // A whole step changes the state by this times the field.
  [[nodiscard]] float rate() const;

  nn::Rows forward(PathList paths);

  // Zeros, to fill with the loss's gradients in the field before `backward`.
  [[nodiscard]] nn::Rows pop(int count);

  // Adds to the paths' gradients.
  void backward(PathList paths);

  // With feedback: a path's forecast after `forward`, and a place for its gradient after `pop`.
  [[nodiscard]] float* feedback(int row) { return feedback_[row]; }

  nn::Tape tape;

 private:
  const JumpOde& model_;
  Readout& readout_;
  nn::Matrix feedback_;
};

}  // namespace driftline::paths

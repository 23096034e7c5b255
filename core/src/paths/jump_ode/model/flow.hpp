#pragma once

#include "nn/tape.hpp"
#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths::jump_ode {

// A flow is the vector field that moves the state between inputs. Backward calls mirror forward
// calls.
class Flow {
 public:
  // A whole solver step changes the state by `rate` times the field.
  Flow(const JumpOde& model, float rate)
      : tape(model.field, model.parameters),
        rate(rate),
        model_(model),
        feedback_(model.shape.coordinates) {}
  virtual ~Flow() = default;

  // Returns the field at each path's state.
  virtual nn::Rows forward(PathList paths) = 0;

  // Returns zeros, to fill with the loss's gradients in the field before `backward`.
  [[nodiscard]] nn::Rows pop(int count) {
    if (model_.shape.feedback) feedback_.zeros(count);
    return tape.pop(count);
  }

  // Adds to the paths' gradients.
  virtual void backward(PathList paths) = 0;

  // Outside training, this may change a field that would carry the forecast off for ever.
  virtual void contain(const PathState& /*path*/, float* /*field*/) const {}

  // With output feedback, this is a path's forecast after `forward`, and its gradient after `pop`.
  [[nodiscard]] float* feedback(int row) { return feedback_[row]; }

  nn::Tape tape;
  const float rate;

 protected:
  const JumpOde& model_;
  nn::Matrix feedback_;
};

}  // namespace driftline::paths::jump_ode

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

  // Sets `to` to the state after this share of a solver step. Both rows may be the same.
  void step(float* to, const float* state, const float* field, float fraction) const {
    advance(to, state, rate * fraction, field, state_size_);
    if (const float bulge = bulge_at(fraction); bulge != 0) {
      for (int c = 0; c < model_.shape.coordinates; ++c) to[c] += bulge * field[state_size_ + c];
    }
  }

  // Adds to the gradient in the field, from the gradient in the result of `step`.
  void step_backward(float* field_grad, const float* grad, float fraction) const {
    advance(field_grad, field_grad, rate * fraction, grad, state_size_);
    if (const float bulge = bulge_at(fraction); bulge != 0) {
      for (int c = 0; c < model_.shape.coordinates; ++c) {
        field_grad[state_size_ + c] += bulge * grad[c];
      }
    }
  }

  // Outside training, this may change a field that would carry the forecast off for ever.
  virtual void contain(const PathState& /*path*/, float* /*field*/) const {}

  // With output feedback, this is a path's forecast after `forward`, and its gradient after `pop`.
  [[nodiscard]] float* feedback(int row) { return feedback_[row]; }

  nn::Tape tape;
  const float rate;

 protected:
  const JumpOde& model_;
  nn::Matrix feedback_;

 private:
  // This is dense output of the second order: a parabola through the two ends of the step.
  [[nodiscard]] float bulge_at(float fraction) const {
    return model_.shape.curved ? rate * fraction * (1 - fraction) : 0;
  }

  std::size_t state_size_ = nn::padded(model_.shape.state());
};

}  // namespace driftline::paths::jump_ode

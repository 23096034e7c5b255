#include "paths/jump_ode/model/flow.hpp"

#include "nn/kernels.hpp"

namespace driftline::paths {
namespace {

int leading_inputs(const Shape& shape) {
  return shape.state() + shape.coordinates * (int{shape.published()} + int{shape.feedback});
}

}  // namespace

Flow::Flow(const JumpOde& model, Readout& readout)
    : tape(model.field, model.parameters),
      model_(model),
      readout_(readout),
      feedback_(model.shape.coordinates) {}

std::vector<int> Flow::sizes(const Shape& shape) {
  std::vector<int> sizes(shape.depth + 2, shape.width);
  sizes.front() = leading_inputs(shape) + (shape.published() ? 2 : PathState::k_time_features) +
                  Signature::size(shape.coordinates + 1, shape.signature) + shape.covariates;
  sizes.back() = shape.state();
  return sizes;
}

float Flow::rate() const {
  // A well-resolved system moves about a tenth of its spread in a step.
  return model_.shape.published() ? static_cast<float>(model_.timing.unit) : 0.1F;
}

nn::Rows Flow::forward(PathList paths) {
  const Shape& shape = model_.shape;
  const Timing& timing = model_.timing;
  const int count = static_cast<int>(paths.size());
  const int state = shape.state();
  const nn::Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) {
    const nn::Floats& values = paths[r]->state;
    advance(input[r], values.data(), 0, values.data(), values.size());
    if (shape.published()) put(input[r] + state, paths[r]->anchor);
  }
  if (shape.feedback) {
    feedback_.grow(count);
    readout_.forward(input, count, feedback_.from(0));
    for (int r = 0; r < count; ++r) {
      std::copy_n(feedback_[r], shape.coordinates, input[r] + state + shape.coordinates);
    }
  }
  if (shape.published()) nn::kernels().tanh(input.data, count * input.stride);

  const int leading = leading_inputs(shape);
  for (int r = 0; r < count; ++r) {
    const PathState& path = *paths[r];
    float* to = input[r] + leading;
    if (shape.published()) {
      *to++ = static_cast<float>(std::clamp(path.input_time, 0., timing.span) * timing.unit);
      *to++ = static_cast<float>(std::min(path.time - path.input_time, timing.horizon_steps) *
                                 timing.unit);
    } else {
      to = path.put_times(to, path.time, timing);
    }
    put(put(to, path.signature.terms()), path.covariates);
  }
  return tape.forward();
}

nn::Rows Flow::pop(int count) {
  if (model_.shape.feedback) feedback_.zeros(count);
  return tape.pop(count);
}

void Flow::backward(PathList paths) {
  const Shape& shape = model_.shape;
  const int count = static_cast<int>(paths.size());
  const int state = shape.state();
  const nn::Rows grads = tape.backward(leading_inputs(shape), shape.published());
  if (shape.feedback) {
    for (int r = 0; r < count; ++r) {
      add(feedback_[r], grads[r] + state + shape.coordinates, shape.coordinates);
    }
    readout_.backward(feedback_.from(0), count, grads);
  }
  for (int r = 0; r < count; ++r) {
    PathState& path = *paths[r];
    add(path.state_grad.data(), grads[r], state);
    if (shape.published()) add(path.anchor_grad.data(), grads[r] + state, shape.coordinates);
  }
}

}  // namespace driftline::paths

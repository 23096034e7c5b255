#include "paths/flow.hpp"

#include "net/kernels.hpp"

namespace driftline {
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
  sizes.front() = leading_inputs(shape) + (shape.published() ? 2 : Lane::k_time_features) +
                  Signature::size(shape.coordinates + 1, shape.signature) + shape.covariates;
  sizes.back() = shape.state();
  return sizes;
}

float Flow::rate() const {
  // A well-resolved system moves about a tenth of its spread in a step.
  return model_.shape.published() ? static_cast<float>(model_.timing.unit) : 0.1F;
}

Rows Flow::forward(LaneList lanes) {
  const Shape& shape = model_.shape;
  const Timing& timing = model_.timing;
  const int count = static_cast<int>(lanes.size());
  const int state = shape.state();
  const Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) {
    const Floats& values = lanes[r]->state;
    advance(input[r], values.data(), 0, values.data(), values.size());
    if (shape.published()) put(input[r] + state, lanes[r]->anchor);
  }
  if (shape.feedback) {
    feedback_.grow(count);
    readout_.forward(input, count, feedback_.from(0));
    for (int r = 0; r < count; ++r) {
      std::copy_n(feedback_[r], shape.coordinates, input[r] + state + shape.coordinates);
    }
  }
  if (shape.published()) kernels().tanh(input.data, count * input.stride);

  const int leading = leading_inputs(shape);
  for (int r = 0; r < count; ++r) {
    const Lane& lane = *lanes[r];
    float* to = input[r] + leading;
    if (shape.published()) {
      *to++ = static_cast<float>(std::clamp(lane.input_time, 0., timing.span) * timing.unit);
      *to++ = static_cast<float>(std::min(lane.time - lane.input_time, timing.reach) * timing.unit);
    } else {
      to = lane.put_times(to, lane.time, timing);
    }
    put(put(to, lane.signature.terms()), lane.covariates);
  }
  return tape.forward();
}

Rows Flow::pop(int count) {
  if (model_.shape.feedback) feedback_.zeros(count);
  return tape.pop(count);
}

void Flow::backward(LaneList lanes) {
  const Shape& shape = model_.shape;
  const int count = static_cast<int>(lanes.size());
  const int state = shape.state();
  const Rows slopes = tape.backward(leading_inputs(shape), shape.published());
  if (shape.feedback) {
    for (int r = 0; r < count; ++r) {
      add(feedback_[r], slopes[r] + state + shape.coordinates, shape.coordinates);
    }
    readout_.backward(feedback_.from(0), count, slopes);
  }
  for (int r = 0; r < count; ++r) {
    Lane& lane = *lanes[r];
    add(lane.state_slope.data(), slopes[r], state);
    if (shape.published()) add(lane.anchor_slope.data(), slopes[r] + state, shape.coordinates);
  }
}

}  // namespace driftline

// This is the architecture of Krach and Teichmann.

#include <utility>

#include "nn/kernels.hpp"
#include "paths/jump_ode/model/components.hpp"

namespace driftline::paths::jump_ode {
namespace {

// These inputs of the field go through tanh: the state, the anchor, and any output feedback.
int squashed_inputs(const Shape& shape) {
  return shape.state() + shape.coordinates * (shape.feedback ? 2 : 1);
}

// Adds a network of the state to the plain readout.
class ResidualReadout final : public Readout {
 public:
  using Readout::Readout;

  void forward(nn::Rows states, int count, nn::Rows forecasts) override {
    if (count == 0) return;
    Readout::forward(states, count, forecasts);
    const nn::Rows input = tape.push(count);
    for (int r = 0; r < count; ++r) put(input[r], {states[r], states[r] + shape_.state()});
    nn::kernels().tanh(input.data, count * input.stride);
    const nn::Rows output = tape.forward();
    for (int r = 0; r < count; ++r) add(forecasts[r], output[r], shape_.coordinates);
  }

  void backward(nn::Rows forecast_grads, int count, nn::Rows state_grads) override {
    if (count == 0) return;
    Readout::backward(forecast_grads, count, state_grads);
    const nn::Rows output = tape.pop(count);
    for (int r = 0; r < count; ++r) add(output[r], forecast_grads[r], shape_.coordinates);
    const nn::Rows input = tape.backward(shape_.state(), true);
    for (int r = 0; r < count; ++r) add(state_grads[r], input[r], shape_.state());
  }
};

// The field is a network of the squashed inputs, the time of the last input, the time since then,
// the signature and the covariates.
class PublishedFlow final : public Flow {
 public:
  PublishedFlow(const JumpOde& model, Readout& readout)
      : Flow(model, static_cast<float>(model.timing.unit)), readout_(readout) {}

  nn::Rows forward(PathList paths) override {
    const Shape& shape = model_.shape;
    const Timing& timing = model_.timing;
    const int count = static_cast<int>(paths.size());
    const int state = shape.state();
    const nn::Rows input = tape.push(count);
    for (int r = 0; r < count; ++r) {
      const nn::Floats& values = paths[r]->state;
      advance(input[r], values.data(), 0, values.data(), values.size());
      put(input[r] + state, paths[r]->anchor);
    }
    if (shape.feedback) {
      feedback_.grow(count);
      readout_.forward(input, count, feedback_.from(0));
      for (int r = 0; r < count; ++r) {
        std::copy_n(feedback_[r], shape.coordinates, input[r] + state + shape.coordinates);
      }
    }
    nn::kernels().tanh(input.data, count * input.stride);
    for (int r = 0; r < count; ++r) {
      const PathState& path = *paths[r];
      float* to = input[r] + squashed_inputs(shape);
      *to++ = static_cast<float>(std::clamp(path.input_time, 0., timing.span) * timing.unit);
      *to++ = static_cast<float>(std::min(path.time - path.input_time, timing.horizon_steps) *
                                 timing.unit);
      put(put(to, path.signature.terms()), path.covariates);
    }
    return tape.forward();
  }

  void backward(PathList paths) override {
    const Shape& shape = model_.shape;
    const int count = static_cast<int>(paths.size());
    const int state = shape.state();
    const nn::Rows grads = tape.backward(squashed_inputs(shape), true);
    if (shape.feedback) {
      for (int r = 0; r < count; ++r) {
        add(feedback_[r], grads[r] + state + shape.coordinates, shape.coordinates);
      }
      readout_.backward(feedback_.from(0), count, grads);
    }
    for (int r = 0; r < count; ++r) {
      add(paths[r]->state_grad.data(), grads[r], state);
      add(paths[r]->anchor_grad.data(), grads[r] + state, shape.coordinates);
    }
  }

 private:
  Readout& readout_;
};

// The new state is a network of the state, the anchor, the mask, the signature and the covariates.
class RecurrentJump final : public Jump {
 public:
  using Jump::Jump;

  void forward(Arrivals arrivals, nn::Rows forecasts) override {
    const Shape& shape = model_.shape;
    const int count = static_cast<int>(arrivals.size());
    const nn::Rows input = tape.push(count);
    for (int r = 0; r < count; ++r) {
      const auto [path, point, visit] = arrivals[r];
      for (int c = 0; c < shape.coordinates; ++c) {
        path->anchor[c] = std::isnan(point->row[c]) ? forecasts[visit][c] : point->row[c];
      }
      path->record(*point, model_.timing);
      float* to = put(input[r], std::span(path->state).first(shape.state()));
      to = put(to, path->anchor);
      if (shape.masked) to = put_mask(to, *point);
      put(put(to, path->signature.terms()), path->covariates);
    }
    const nn::Rows output = tape.forward();
    for (int r = 0; r < count; ++r) {
      std::copy_n(output[r], shape.state(), arrivals[r].path->state.data());
    }
  }

  void backward(Arrivals arrivals, nn::Rows forecast_grads) override {
    const int state = model_.shape.state();
    const int d = model_.shape.coordinates;
    const int count = static_cast<int>(arrivals.size());
    const nn::Rows output = tape.pop(count);
    for (int r = 0; r < count; ++r) add(output[r], arrivals[r].path->state_grad.data(), state);
    const nn::Rows input = tape.backward(state + d);
    for (int r = 0; r < count; ++r) {
      const auto [path, point, visit] = arrivals[r];
      std::copy_n(input[r], state, path->state_grad.data());
      for (int c = 0; c < d; ++c) {
        const float grad = std::exchange(path->anchor_grad[c], 0) + input[r][state + c];
        if (std::isnan(point->row[c])) forecast_grads[visit][c] += grad;
      }
    }
  }
};

class PublishedComponents final : public Components {
 public:
  [[nodiscard]] Traits traits() const override { return {false, 1}; }

  [[nodiscard]] Sizes sizes(const Shape& shape) const override {
    const int d = shape.coordinates;
    const int context = Signature::size(d + 1, shape.signature) + shape.covariates;
    std::vector field(shape.depth + 2, shape.width);
    field.front() = squashed_inputs(shape) + 2 + context;
    field.back() = shape.state();
    return {field,
            {shape.state() + (shape.masked ? 2 : 1) * d + context, shape.width, shape.state()},
            {shape.state(), shape.width, d}};
  }

  [[nodiscard]] std::unique_ptr<Readout> readout(const JumpOde& model) const override {
    return std::make_unique<ResidualReadout>(model);
  }
  [[nodiscard]] std::unique_ptr<Flow> flow(const JumpOde& model, Readout& readout) const override {
    return std::make_unique<PublishedFlow>(model, readout);
  }
  [[nodiscard]] std::unique_ptr<Jump> jump(const JumpOde& model) const override {
    return std::make_unique<RecurrentJump>(model);
  }
};

}  // namespace

const Components& published_components() {
  static const PublishedComponents components;
  return components;
}

}  // namespace driftline::paths::jump_ode

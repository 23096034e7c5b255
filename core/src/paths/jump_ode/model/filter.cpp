// This is the default architecture, whose state is the forecast and a memory.

#include "nn/kernels.hpp"
#include "paths/jump_ode/model/components.hpp"

namespace driftline::paths::jump_ode {
namespace {

// A well-resolved system moves about a tenth of its spread in a solver step.
constexpr float k_rate = 0.1F;

// The field is a network of the state, the times, the signature and the covariates.
class FilterFlow final : public Flow {
 public:
  explicit FilterFlow(const JumpOde& model) : Flow(model, k_rate) {}

  nn::Rows forward(PathList paths) override {
    const nn::Rows input = tape.push(static_cast<int>(paths.size()));
    for (int r = 0; const PathState* path : paths) {
      float* to = input[r++];
      advance(to, path->state.data(), 0, path->state.data(), path->state.size());
      to = path->put_times(to + model_.shape.state(), path->time, model_.timing);
      put(put(to, path->signature.terms()), path->covariates);
    }
    return tape.forward();
  }

  void backward(PathList paths) override {
    const int state = model_.shape.state();
    const nn::Rows grads = tape.backward(state);
    for (int r = 0; PathState* path : paths) add(path->state_grad.data(), grads[r++], state);
  }

  // Past the trained horizon, the forecast stays within half the range of training of that range.
  void contain(const PathState& path, float* field) const override {
    if (path.time - path.input_time <= model_.timing.horizon_steps) return;
    const Population& seen = model_.population;
    for (int c = 0; c < model_.shape.coordinates; ++c) {
      const double margin = (seen.most[c] - seen.least[c]) / 2;
      const bool leaving = field[c] > 0 ? path.state[c] > seen.most[c] + margin
                                        : path.state[c] < seen.least[c] - margin;
      if (!leaving) continue;
      field[c] = 0;
      if (model_.shape.curved) field[path.state.size() + c] = 0;
    }
  }
};

// The jump has the shape of a Kalman filter's update: state += gain * error + change. The
// forecast's error is the input less the forecast, with a gain between 0 and 2 that starts at 1.
// The memory's error is minus the memory, with a gain below 1, so that it fades however long the
// history is. One network gives the gain and the change, from the state, the magnified error, the
// mask, the freshness, the times, the signature and the covariates.
class FilterJump final : public Jump {
 public:
  explicit FilterJump(const JumpOde& model)
      : Jump(model),
        d_(model.shape.coordinates),
        state_(model.shape.state()),
        errors_(state_),
        gates_(state_),
        magnifiers_(d_) {}

  void forward(Arrivals arrivals, nn::Rows /*forecasts*/) override {
    const int count = static_cast<int>(arrivals.size());
    const nn::Rows input = tape.push(count);
    const int first = tape.first_row();
    for (nn::Matrix* kept : {&errors_, &gates_, &magnifiers_}) kept->grow(first + count);
    for (int r = 0; r < count; ++r) describe(arrivals[r], first + r, input[r]);

    const nn::Rows output = tape.forward();
    for (int r = 0; r < count; ++r) {
      for (int i = 0; i < state_; ++i) gates_[first + r][i] = pace(i) * output[r][i];
    }
    nn::kernels().tanh(gates_[first], count * gates_.stride());
    for (int r = 0; r < count; ++r) {
      float* state = arrivals[r].path->state.data();
      const float* error = errors_[first + r];
      const float* gate = gates_[first + r];
      const float* change = output[r] + state_;
      for (int i = 0; i < state_; ++i) {
        state[i] += middle_gain(i) * (1 + gate[i]) * error[i] + change_rate(i) * change[i];
      }
    }
  }

  void backward(Arrivals arrivals, nn::Rows /*forecast_slopes*/) override {
    const int count = static_cast<int>(arrivals.size());
    const nn::Rows output = tape.pop(count);
    const int first = tape.first_row();
    for (int r = 0; r < count; ++r) {
      const float* grad = arrivals[r].path->state_grad.data();
      const float* error = errors_[first + r];
      const float* gate = gates_[first + r];
      for (int i = 0; i < state_; ++i) {
        output[r][i] = grad[i] * pace(i) * middle_gain(i) * (1 - gate[i] * gate[i]) * error[i];
        output[r][state_ + i] = grad[i] * change_rate(i);
      }
    }
    const nn::Rows input = tape.backward(state_ + d_);
    for (int r = 0; r < count; ++r) {
      float* grad = arrivals[r].path->state_grad.data();
      const float* gate = gates_[first + r];
      const float* magnifier = magnifiers_[first + r];
      for (int c = 0; c < d_; ++c) {
        if (std::isnan(arrivals[r].point->row[c])) continue;
        grad[c] = -gate[c] * grad[c] - magnifier[c] * input[r][state_ + c];
      }
      for (int i = d_; i < state_; ++i) grad[i] *= 1 - middle_gain(i) * (1 + gate[i]);
      add(grad, input[r], state_);
    }
  }

 private:
  [[nodiscard]] float middle_gain(int entry) const { return entry < d_ ? 1 : 0.5F; }
  // The forecast's outputs are damped: on exact data, their noise would only spoil the input.
  [[nodiscard]] float change_rate(int entry) const { return entry < d_ ? 0.03F : 1; }
  [[nodiscard]] float pace(int entry) const { return entry < d_ ? 0.3F : 1; }

  // Paths often start close together, and how they differ there may decide everything after.
  [[nodiscard]] float first_value(int c, float value) const {
    const Population& usual = model_.population;
    return static_cast<float>(std::asinh((value - usual.first_mean[c]) / usual.first_spread[c]));
  }

  void describe(const Arrival& arrival, int row, float* to) {
    PathState& path = *arrival.path;
    const TimePoint& point = *arrival.point;
    const Population& usual = model_.population;
    float* error = errors_[row];
    float* magnifier = magnifiers_[row];
    to = put(to, std::span(path.state).first(state_));
    for (int c = 0; c < d_; ++c) {
      const bool seen = !std::isnan(point.row[c]);
      error[c] = seen ? point.row[c] - path.state[c] : 0;
      magnifier[c] = seen && path.has_seen(c) ? static_cast<float>(1 / usual.change[c]) : 0;
      *to++ = seen && !path.has_seen(c) ? first_value(c, point.row[c]) : magnifier[c] * error[c];
    }
    for (int i = d_; i < state_; ++i) error[i] = -path.state[i];
    if (model_.shape.masked) {
      to = path.put_freshness(put_mask(to, point), point.time, model_.timing);
    }
    to = path.put_times(to, point.time, model_.timing);
    path.record(point, model_.timing);
    put(put(to, path.signature.terms()), path.covariates);
  }

  int d_;
  int state_;
  // These have a row for each row of the tape.
  nn::Matrix errors_;
  nn::Matrix gates_;
  nn::Matrix magnifiers_;  // Each error is multiplied by this as an input.
};

class FilterComponents final : public Components {
 public:
  // Small last layers make the untrained model hold the last value.
  [[nodiscard]] Traits traits() const override { return {true, 0.1F}; }

  [[nodiscard]] Sizes sizes(const Shape& shape) const override {
    const int inputs = shape.state() + PathState::k_time_features +
                       Signature::size(shape.coordinates + 1, shape.signature) + shape.covariates;
    Sizes sizes{std::vector(shape.depth + 2, shape.width),
                std::vector(std::min(shape.depth, 2) + 2, shape.width)};
    sizes.field.front() = inputs;
    sizes.field.back() = shape.field_outputs();
    sizes.jump.front() = inputs + (shape.masked ? 3 : 1) * shape.coordinates;
    sizes.jump.back() = 2 * shape.state();
    return sizes;
  }

  [[nodiscard]] std::unique_ptr<Readout> readout(const JumpOde& model) const override {
    return std::make_unique<Readout>(model);
  }
  [[nodiscard]] std::unique_ptr<Flow> flow(const JumpOde& model,
                                           Readout& /*readout*/) const override {
    return std::make_unique<FilterFlow>(model);
  }
  [[nodiscard]] std::unique_ptr<Jump> jump(const JumpOde& model) const override {
    return std::make_unique<FilterJump>(model);
  }
};

}  // namespace

const Components& filter_components() {
  static const FilterComponents components;
  return components;
}

}  // namespace driftline::paths::jump_ode

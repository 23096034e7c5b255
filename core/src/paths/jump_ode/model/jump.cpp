#include "paths/jump_ode/model/jump.hpp"

#include "nn/kernels.hpp"

namespace driftline::paths {
namespace {

float* put_mask(float* to, const TimePoint& point, int coordinates) {
  for (int c = 0; c < coordinates; ++c) *to++ = std::isnan(point.row[c]) ? 0 : 1;
  return to;
}

// The paper's: a network of (state, anchor, mask, signature, covariates) gives the new state.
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
      if (shape.masked) to = put_mask(to, *point, shape.coordinates);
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

// The default, shaped like a Kalman filter's update: state += gain * error + change. The forecast's
// error is the input less the forecast, with a gain between 0 and 2 that starts at 1. The memory's
// is minus the memory, with a gain below 1, so that it fades however long the history is.
// One network of (state, magnified error, mask, freshness, times, signature, covariates) gives
// both.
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
      to = path.put_freshness(put_mask(to, point, d_), point.time, model_.timing);
    }
    to = path.put_times(to, point.time, model_.timing);
    path.record(point, model_.timing);
    put(put(to, path.signature.terms()), path.covariates);
  }

  int d_;
  int state_;
  // A row for each row of the tape.
  nn::Matrix errors_;
  nn::Matrix gates_;
  nn::Matrix magnifiers_;  // of each error, as an input
};

}  // namespace

std::vector<int> Jump::sizes(const Shape& shape) {
  const int d = shape.coordinates;
  const int shared = shape.state() + d + (shape.masked ? d : 0) +
                     Signature::size(d + 1, shape.signature) + shape.covariates;
  if (shape.published()) return {shared, shape.width, shape.state()};
  std::vector<int> sizes(std::min(shape.depth, 2) + 2, shape.width);
  sizes.front() = shared + (shape.masked ? d : 0) + PathState::k_time_features;
  sizes.back() = 2 * shape.state();
  return sizes;
}

std::unique_ptr<Jump> Jump::make(const JumpOde& model) {
  if (model.shape.published()) return std::make_unique<RecurrentJump>(model);
  return std::make_unique<FilterJump>(model);
}

}  // namespace driftline::paths

#include "paths/jump.hpp"

#include "net/kernels.hpp"

namespace driftline {
namespace {

float* put_mask(float* to, const Stop& stop, int coordinates) {
  for (int c = 0; c < coordinates; ++c) *to++ = std::isnan(stop.row[c]) ? 0 : 1;
  return to;
}

// The paper's: a network of (state, anchor, mask, signature, covariates) gives the new state.
class RecurrentJump final : public Jump {
 public:
  using Jump::Jump;

  void forward(Arrivals arrivals, Rows forecasts) override {
    const Shape& shape = model_.shape;
    const int count = static_cast<int>(arrivals.size());
    const Rows input = tape.push(count);
    for (int r = 0; r < count; ++r) {
      const auto [lane, stop, visit] = arrivals[r];
      for (int c = 0; c < shape.coordinates; ++c) {
        lane->anchor[c] = std::isnan(stop->row[c]) ? forecasts[visit][c] : stop->row[c];
      }
      lane->record(*stop, model_.timing);
      float* to = put(input[r], std::span(lane->state).first(shape.state()));
      to = put(to, lane->anchor);
      if (shape.masked) to = put_mask(to, *stop, shape.coordinates);
      put(put(to, lane->signature.terms()), lane->covariates);
    }
    const Rows output = tape.forward();
    for (int r = 0; r < count; ++r) {
      std::copy_n(output[r], shape.state(), arrivals[r].lane->state.data());
    }
  }

  void backward(Arrivals arrivals, Rows forecast_slopes) override {
    const int state = model_.shape.state();
    const int d = model_.shape.coordinates;
    const int count = static_cast<int>(arrivals.size());
    const Rows output = tape.pop(count);
    for (int r = 0; r < count; ++r) add(output[r], arrivals[r].lane->state_slope.data(), state);
    const Rows input = tape.backward(state + d);
    for (int r = 0; r < count; ++r) {
      const auto [lane, stop, visit] = arrivals[r];
      std::copy_n(input[r], state, lane->state_slope.data());
      for (int c = 0; c < d; ++c) {
        const float slope = std::exchange(lane->anchor_slope[c], 0) + input[r][state + c];
        if (std::isnan(stop->row[c])) forecast_slopes[visit][c] += slope;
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

  void forward(Arrivals arrivals, Rows /*forecasts*/) override {
    const int count = static_cast<int>(arrivals.size());
    const Rows input = tape.push(count);
    const int first = tape.first_row();
    for (Matrix* kept : {&errors_, &gates_, &magnifiers_}) kept->grow(first + count);
    for (int r = 0; r < count; ++r) describe(arrivals[r], first + r, input[r]);

    const Rows output = tape.forward();
    for (int r = 0; r < count; ++r) {
      for (int i = 0; i < state_; ++i) gates_[first + r][i] = pace(i) * output[r][i];
    }
    kernels().tanh(gates_[first], count * gates_.stride());
    for (int r = 0; r < count; ++r) {
      float* state = arrivals[r].lane->state.data();
      const float* error = errors_[first + r];
      const float* gate = gates_[first + r];
      const float* change = output[r] + state_;
      for (int i = 0; i < state_; ++i) {
        state[i] += middle_gain(i) * (1 + gate[i]) * error[i] + change_rate(i) * change[i];
      }
    }
  }

  void backward(Arrivals arrivals, Rows /*forecast_slopes*/) override {
    const int count = static_cast<int>(arrivals.size());
    const Rows output = tape.pop(count);
    const int first = tape.first_row();
    for (int r = 0; r < count; ++r) {
      const float* slope = arrivals[r].lane->state_slope.data();
      const float* error = errors_[first + r];
      const float* gate = gates_[first + r];
      for (int i = 0; i < state_; ++i) {
        output[r][i] = slope[i] * pace(i) * middle_gain(i) * (1 - gate[i] * gate[i]) * error[i];
        output[r][state_ + i] = slope[i] * change_rate(i);
      }
    }
    const Rows input = tape.backward(state_ + d_);
    for (int r = 0; r < count; ++r) {
      float* slope = arrivals[r].lane->state_slope.data();
      const float* gate = gates_[first + r];
      const float* magnifier = magnifiers_[first + r];
      for (int c = 0; c < d_; ++c) {
        if (std::isnan(arrivals[r].stop->row[c])) continue;
        slope[c] = -gate[c] * slope[c] - magnifier[c] * input[r][state_ + c];
      }
      for (int i = d_; i < state_; ++i) slope[i] *= 1 - middle_gain(i) * (1 + gate[i]);
      add(slope, input[r], state_);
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
    Lane& lane = *arrival.lane;
    const Stop& stop = *arrival.stop;
    const Population& usual = model_.population;
    float* error = errors_[row];
    float* magnifier = magnifiers_[row];
    to = put(to, std::span(lane.state).first(state_));
    for (int c = 0; c < d_; ++c) {
      const bool seen = !std::isnan(stop.row[c]);
      error[c] = seen ? stop.row[c] - lane.state[c] : 0;
      magnifier[c] = seen && lane.has_seen(c) ? static_cast<float>(1 / usual.change[c]) : 0;
      *to++ = seen && !lane.has_seen(c) ? first_value(c, stop.row[c]) : magnifier[c] * error[c];
    }
    for (int i = d_; i < state_; ++i) error[i] = -lane.state[i];
    if (model_.shape.masked) {
      to = lane.put_freshness(put_mask(to, stop, d_), stop.time, model_.timing);
    }
    to = lane.put_times(to, stop.time, model_.timing);
    lane.record(stop, model_.timing);
    put(put(to, lane.signature.terms()), lane.covariates);
  }

  int d_;
  int state_;
  // A row for each row of the tape.
  Matrix errors_;
  Matrix gates_;
  Matrix magnifiers_;  // of each error, as an input
};

}  // namespace

std::vector<int> Jump::sizes(const Shape& shape) {
  const int d = shape.coordinates;
  const int shared = shape.state() + d + (shape.masked ? d : 0) +
                     Signature::size(d + 1, shape.signature) + shape.covariates;
  if (shape.published()) return {shared, shape.width, shape.state()};
  std::vector<int> sizes(std::min(shape.depth, 2) + 2, shape.width);
  sizes.front() = shared + (shape.masked ? d : 0) + Lane::k_time_features;
  sizes.back() = 2 * shape.state();
  return sizes;
}

std::unique_ptr<Jump> Jump::make(const JumpOde& model) {
  if (model.shape.published()) return std::make_unique<RecurrentJump>(model);
  return std::make_unique<FilterJump>(model);
}

}  // namespace driftline

#include "paths/jump_ode/model/bands.hpp"

namespace driftline::paths::jump_ode {
namespace {

constexpr int k_batch = 96;
constexpr float k_tail = 0.05F;

float distance(float output) { return std::exp(std::clamp(output - 1, -16.F, 16.F)); }

}  // namespace

Bands::Bands(const JumpOde& model)
    : model_(model),
      tape_(model.band, model.band_parameters),
      inputs_(model.band.inputs(), k_batch),
      distances_(model.band.outputs()) {}

std::vector<int> Bands::sizes(const Shape& shape) {
  const int d = shape.coordinates;
  return {(shape.masked ? 3 : 2) * d + shape.memory() + PathState::k_time_features + 1 +
              shape.covariates,
          d > 8 ? 64 : 32, 2 * d};
}

void Bands::reset(float* gradient) {
  tape_.reset(gradient);
  training_ = gradient != nullptr;
  waiting_.clear();
  widenings_.clear();
  done_ = 0;
}

void Bands::add(const PathState& path, const TimePoint& point, const float* state,
                const float* forecast) {
  const Shape& shape = model_.shape;
  const Timing& timing = model_.timing;
  const int d = shape.coordinates;
  const auto lead = static_cast<float>((point.time - path.input_time) / timing.horizon_steps);
  float* to = put(inputs_[static_cast<int>(waiting_.size())], {forecast, forecast + d});
  to = put(put(to, path.last), {state + d, state + d + shape.memory()});
  if (shape.masked) to = path.put_freshness(to, point.time, timing);
  to = path.put_times(to, point.time, timing);
  *to++ = 1 + 0.5F * std::log(std::clamp(lead, 1e-3F, 1.F));  // Spreads grow as powers of the lead.
  put(to, path.covariates);

  waiting_.push_back(&point);
  // Past the horizon, bands grow as a random walk's.
  widenings_.push_back(std::sqrt(std::clamp(lead, 1.F, 1e12F)));
  if (waiting_.size() == k_batch) finish();
}

void Bands::finish() {
  const int count = static_cast<int>(waiting_.size());
  if (count == 0) return;
  std::copy_n(inputs_[0], count * inputs_.stride(), tape_.push(count).data);
  const nn::Rows outputs = tape_.forward();
  if (training_) {
    learn(outputs);
  } else {
    distances_.grow(done_ + count);
    for (int r = 0; r < count; ++r, ++done_) {
      for (int i = 0; i < model_.band.outputs(); ++i) {
        distances_[done_][i] = widenings_[r] * distance(outputs[r][i]);
      }
    }
  }
  waiting_.clear();
  widenings_.clear();
}

// The pinball loss's gradient is divided by the distance, so that narrow bands count as much as
// wide ones. A band grows if the value is outside, and shrinks a little if not.
void Bands::learn(nn::Rows outputs) {
  const int count = static_cast<int>(waiting_.size());
  const nn::Rows grads = tape_.pop(count);
  for (int r = 0; r < count; ++r) {
    for (int c = 0; c < model_.shape.coordinates; ++c) {
      const float error = waiting_[r]->row[c] - inputs_[r][c];
      if (std::isnan(error)) continue;
      const int side = 2 * c + (error > 0 ? 1 : 0);
      grads[r][2 * c] = outputs[r][2 * c] > -12 ? k_tail : 0;
      grads[r][2 * c + 1] = outputs[r][2 * c + 1] > -12 ? k_tail : 0;
      if (std::abs(error) > distance(outputs[r][side])) grads[r][side] -= 1;
    }
  }
  tape_.backward(0);
  tape_.flush();
}

}  // namespace driftline::paths::jump_ode

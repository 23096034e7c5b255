#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths::jump_ode {

PathState::PathState(const Shape& shape)
    : state(nn::padded(shape.state())),
      anchor(shape.coordinates),
      last(shape.coordinates),
      seen_at(shape.coordinates),
      covariates(shape.covariates),
      signature(shape.coordinates + 1, shape.signature),
      state_grad(state.size()),
      anchor_grad(shape.coordinates),
      increment_(shape.coordinates + 1) {
  restart();
}

void PathState::restart() {
  started = false;
  inputs = 0;
  std::fill(state.begin(), state.end(), 0.F);
  std::fill(anchor.begin(), anchor.end(), 0.F);
  std::fill(last.begin(), last.end(), 0.F);
  std::fill(seen_at.begin(), seen_at.end(), -std::numeric_limits<double>::infinity());
  signature.clear();
}

void PathState::remember(base::Memento& memento) {
  memento.values(started, inputs, time, input_time, interrupted_at);
  memento.arrays(state, anchor, last, seen_at, covariates);
  signature.remember(memento);
}

void PathState::record(const TimePoint& point, const Timing& timing) {
  increment_[0] = static_cast<float>((point.time - input_time) * timing.unit);
  bool measured = false;
  for (std::size_t c = 0; c < last.size(); ++c) {
    const bool seen = !std::isnan(point.row[c]);
    increment_[c + 1] = seen ? point.row[c] - last[c] : 0;
    if (!seen) continue;
    measured = true;
    last[c] = point.row[c];
    seen_at[c] = point.time;
  }
  if (started) signature.extend(increment_);
  started = true;
  inputs += measured ? 1 : 0;
  input_time = point.time;
}

}  // namespace driftline::paths::jump_ode

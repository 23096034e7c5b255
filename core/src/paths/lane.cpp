#include "paths/lane.hpp"

namespace driftline {

Lane::Lane(const Shape& shape)
    : state(padded(shape.state())),
      anchor(shape.coordinates),
      last(shape.coordinates),
      seen_at(shape.coordinates),
      covariates(shape.covariates),
      signature(shape.coordinates + 1, shape.signature),
      state_slope(state.size()),
      anchor_slope(shape.coordinates),
      increment_(shape.coordinates + 1) {
  restart();
}

void Lane::restart() {
  started = false;
  inputs = 0;
  std::fill(state.begin(), state.end(), 0.F);
  std::fill(anchor.begin(), anchor.end(), 0.F);
  std::fill(last.begin(), last.end(), 0.F);
  std::fill(seen_at.begin(), seen_at.end(), -std::numeric_limits<double>::infinity());
  signature.clear();
}

void Lane::record(const Stop& stop, const Timing& timing) {
  increment_[0] = static_cast<float>((stop.time - input_time) * timing.unit);
  bool measured = false;
  for (std::size_t c = 0; c < last.size(); ++c) {
    const bool seen = !std::isnan(stop.row[c]);
    increment_[c + 1] = seen ? stop.row[c] - last[c] : 0;
    if (!seen) continue;
    measured = true;
    last[c] = stop.row[c];
    seen_at[c] = stop.time;
  }
  if (started) signature.extend(increment_);
  started = true;
  inputs += measured ? 1 : 0;
  input_time = stop.time;
}

}  // namespace driftline

#include "paths/jump_ode/caveats.hpp"

namespace driftline::paths {

void Caveats::notice(const Timing& timing, const TimePoint& point, double lead) {
  early |= lead < 0;
  beyond |=
      lead > 1.01 * timing.horizon_steps || (timing.span > 0 && point.time > 1.01 * timing.span);
}

void Caveats::add(const Caveats& other) {
  early |= other.early;
  beyond |= other.beyond;
}

void Caveats::tell(const Timing& timing, const TimeForm& form,
                   std::vector<std::string>& notes) const {
  if (early) {
    notes.emplace_back(
        "some times come before a path's first record; there the forecast is the training data's "
        "mean and range");
  }
  if (beyond) {
    notes.push_back("some times lie beyond the trained horizon of " +
                    format_duration(timing.horizon_steps * timing.step, form) +
                    "; forecasts there are extrapolation, and their bands are a guess");
  }
}

}  // namespace driftline::paths

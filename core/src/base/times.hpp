#pragma once

#include <cmath>

namespace driftline::base {

// Whether `time` is at or before `limit`. This is the one rule for comparing times: those that
// differ only by rounding, such as 0.3 and 0.1 + 0.2, are the same. `spacing` is a usual gap
// between times.
[[nodiscard]] inline bool not_after(double time, double limit, double spacing) {
  return time <= limit + 1e-9 * spacing + 4e-16 * std::abs(limit);
}

[[nodiscard]] inline bool same_time(double a, double b, double spacing) {
  return not_after(a, b, spacing) && not_after(b, a, spacing);
}

}  // namespace driftline::base

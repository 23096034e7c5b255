#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paths/linear/fitting/observations.hpp"

namespace driftline::paths::linear {

struct FoundSeason {
  double period = 0;      // This is in the clock's units.
  std::string adjective;  // It is empty unless the period comes from the calendar.
  bool exact = true;      // The period is the calendar's, or a whole number of gaps.
  bool evident = false;   // The spectrum shows it clearly.
  std::vector<int> orders;
};

struct Periods {
  std::vector<FoundSeason> seasons;
  std::optional<double> cycle;  // This is a first guess of the period of a damped cycle.
};

// Looks for periods in the periodogram of the paths' increments, pooled over the paths. `gap` is
// the usual time between observations. Calendar periods need less evidence than others.
[[nodiscard]] Periods find_periods(const Observations& paths, double gap,
                                   const std::vector<CalendarPeriod>& calendar);

}  // namespace driftline::paths::linear

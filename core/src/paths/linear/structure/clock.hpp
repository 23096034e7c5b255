#pragma once

#include <string>
#include <vector>

#include "paths/data_stats.hpp"

namespace driftline::paths::linear {

struct CalendarPeriod {
  double length;
  std::string adjective;  // Such as "yearly".
};

// The linear model's time, in which a typical path spans 1.
struct Clock {
  [[nodiscard]] static Clock of(const DataStats& stats, const TimeForm& form);

  [[nodiscard]] double operator()(double time) const;

  // The day, week and year, as far as the table's form of time has them.
  [[nodiscard]] std::vector<CalendarPeriod> calendar(const TimeForm& form) const;

  double start = 0;  // These two are in the data's units.
  double span = 1;
  bool monthly = false;  // Every month is equally long, so that monthly rows lie on a grid.
  int offset = 0;        // The calendar is this many seconds east of UTC.
};

}  // namespace driftline::paths::linear

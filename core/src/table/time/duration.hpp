#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driftline/table.hpp"

namespace driftline::table {

inline constexpr double k_year_seconds = 31'556'952;  // A year has 365.2425 days.
inline constexpr double k_month_seconds = k_year_seconds / 12;

// This length of time was written with units, such as "90min", "1d 2h" or "-2 weeks".
struct Duration {
  double seconds = 0;
  double months = 0;    // This is 0 unless all its units are months or years.
  double unit = 0;      // Its smallest unit has this many seconds.
  std::string pattern;  // This writes a number in that unit, as "%fh" does.
};
[[nodiscard]] std::optional<Duration> duration_with_unit(std::string_view text);

// Gives the seconds in the unit of a form such as "%fh", if it has one.
[[nodiscard]] std::optional<double> unit_of(const TimeForm& form);

}  // namespace driftline::table

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

// Stands between the cells of a time that is spread over several columns.
inline constexpr char k_cell_break = '\x1f';
inline constexpr double k_day_seconds = 86400;

// One date, clock time or both, as it was spelt.
struct Stamp {
  bool has_date = false;
  bool has_clock = false;
  bool order_open = false;  // as in 01/02/2024: `day` holds the first number, `month` the second
  int year = 1970;
  int month = 1;
  int day = 1;
  double clock = 0;           // seconds since midnight
  std::optional<int> offset;  // seconds east of UTC

  // %Y %y year, %q quarter, %m %b month, %d day, %1 %2 the open pair, %H %I hour, %M minute,
  // %S second, %p AM or PM, %z offset, %D as in "2 days". `spelling` has the letter of each field
  // that was a single digit, and B if the month's name was written out.
  std::string pattern;
  std::string spelling;

  // Seconds since 1970, or nothing if there is no such day.
  [[nodiscard]] std::optional<double> seconds(DateOrder order, int default_offset) const;
};

[[nodiscard]] std::optional<Stamp> parse_stamp(std::string_view text);

// The pattern of a `TimeForm`. It has no %1 or %2, a field without padding is marked as in %-d, and
// %B is a month's whole name.
[[nodiscard]] std::string settle_pattern(std::string_view pattern, std::string_view spelling,
                                         DateOrder order);

// The order of day and month in a form such as "%d/%m/%Y".
[[nodiscard]] std::optional<DateOrder> order_of(const TimeForm& form);

// Adds detail to the pattern where it is too coarse for these times.
[[nodiscard]] std::vector<std::string> format_stamps(std::span<const double> times,
                                                     const TimeForm& form);

// Calendar months later. The 31st becomes the last day of a shorter month.
[[nodiscard]] double add_months(double time, int months, int offset);

}  // namespace driftline

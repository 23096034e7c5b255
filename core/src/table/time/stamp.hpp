#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "driftline/table.hpp"

namespace driftline::table {

// Stands between the cells of a time that is spread over several columns.
inline constexpr char k_cell_break = '\x1f';
inline constexpr double k_day_seconds = 86400;
inline constexpr std::array<std::string_view, 12> k_months = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

// A stamp is one date, clock time or both, as it was spelt.
struct Stamp {
  bool has_date = false;
  bool has_clock = false;
  bool order_open = false;  // In 01/02/2024, `day` then holds 1 and `month` holds 2.
  int year = 1970;
  int month = 1;
  int day = 1;
  double clock = 0;           // This is in seconds since midnight.
  std::optional<int> offset;  // This is in seconds east of UTC.

  // %Y %y year, %q quarter, %m %b month, %d day, %1 %2 the open pair, %H %I hour, %M minute,
  // %S second, %p AM or PM, %z offset, %D as in "2 days", %G %V %u the year, week and day
  // of ISO 8601's weeks. `spelling` has the letter of each field
  // that was a single digit, and B if the month's name was written out.
  std::string pattern;
  std::string spelling;

  // Sets the date from a count of days since 1970.
  void set_day(int days);

  // Gives the seconds since 1970, or nothing if there is no such day.
  [[nodiscard]] std::optional<double> seconds(DateOrder order, int default_offset) const;
};

[[nodiscard]] std::optional<Stamp> parse_stamp(std::string_view text);

// The pattern of a `TimeForm`. It has no %1 or %2, a field without padding is marked as in %-d, and
// %B is a month's whole name.
[[nodiscard]] std::string settle_pattern(std::string_view pattern, std::string_view spelling,
                                         DateOrder order);

// This is a number with words around it, such as "Day 3" or "24h", and its pattern: "Day %f" or
// "%fh".
struct WordedNumber {
  double value = 0;
  std::string pattern;
};
[[nodiscard]] std::optional<WordedNumber> parse_worded_number(std::string_view text);

}  // namespace driftline::table

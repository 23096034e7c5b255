#include "paths/linear/structure/clock.hpp"

#include <date/date.h>

#include <cmath>

namespace driftline::paths::linear {
namespace {

constexpr double k_day = 86400;
constexpr double k_year = 365.2425 * k_day;
constexpr double k_calendar_years = 20000;  // The date library covers a little more than this.

// Seconds since 1970, if every month had the mean length.
double with_even_months(double seconds) {
  if (!(std::abs(seconds) < k_calendar_years * k_year)) return seconds;
  const double days = std::floor(seconds / k_day);
  const date::year_month_day today{date::sys_days{date::days{static_cast<int>(days)}}};
  const unsigned length{(today.year() / today.month() / date::last).day()};
  const double passed = unsigned{today.day()} - 1 + (seconds / k_day - days);
  const double months = 12. * (int{today.year()} - 1970) + unsigned{today.month()} - 1;
  return (months + passed / length) * k_year / 12;
}

}  // namespace

Clock Clock::of(const DataStats& stats, const TimeForm& form) {
  return {stats.start, stats.span, form.has_dates() && stats.fine_gap >= 28 * k_day, form.offset};
}

double Clock::operator()(double time) const {
  return ((monthly ? with_even_months(time + offset) : time) - start) / span;
}

std::vector<CalendarPeriod> Clock::calendar(const TimeForm& form) const {
  if (!form.in_seconds()) return {};
  if (!form.has_dates()) return {{k_day / span, "daily"}};
  return {{k_day / span, "daily"}, {7 * k_day / span, "weekly"}, {k_year / span, "yearly"}};
}

}  // namespace driftline::paths::linear

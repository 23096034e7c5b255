#include "table/time/calendar.hpp"

#include <date/date.h>

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

// This is a time as a calendar and a clock at some offset show it, to the microsecond.
struct Civil {
  Civil(double time, int offset) {
    constexpr double k_year_0 = -62167219200;
    constexpr double k_year_10000 = 253402300800;
    if (!(time + offset >= k_year_0 && time + offset < k_year_10000)) {
      base::refuse_option("A time lies outside the years 0 to 9999.");
    }
    const double whole = std::floor(time);
    const date::sys_time<std::chrono::microseconds> point{std::chrono::microseconds(
        (std::llround(whole) + offset) * 1'000'000 + std::llround((time - whole) * 1e6))};
    days = date::floor<date::days>(point);
    calendar = days;
    second = static_cast<int>((point - days).count() / 1'000'000);
    microsecond = static_cast<int>((point - days).count() % 1'000'000);
  }

  [[nodiscard]] int month() const {
    return static_cast<int>(static_cast<unsigned>(calendar.month()));
  }
  [[nodiscard]] int day() const { return static_cast<int>(static_cast<unsigned>(calendar.day())); }

  date::sys_days days;
  date::year_month_day calendar{};
  int second = 0;  // This counts from midnight.
  int microsecond = 0;
};

bool shows(std::string_view pattern, std::string_view codes) {
  return std::ranges::any_of(codes, [&](char code) {
    return pattern.find(std::string{'%', code}) != std::string_view::npos ||
           pattern.find(std::string{'%', '-', code}) != std::string_view::npos;
  });
}

std::string fine_enough(std::string pattern, const std::vector<Civil>& times) {
  const auto any = [&](auto test) { return std::ranges::any_of(times, test); };
  const bool seconds = any([](const Civil& t) { return t.second % 60 != 0 || t.microsecond != 0; });
  const bool minutes = seconds || any([](const Civil& t) { return t.second % 3600 != 0; });
  const bool hours = minutes || any([](const Civil& t) { return t.second != 0; });
  const bool days = hours || any([](const Civil& t) { return t.day() != 1; });
  const bool months = days || any([](const Civil& t) { return t.month() % 3 != 1; });
  const bool off_monday =
      any([](const Civil& t) { return t.second != 0 || date::weekday(t.days) != date::Monday; });
  if (shows(pattern, "G") && !shows(pattern, "u") && off_monday) pattern = "%Y-%m-%d";
  if (shows(pattern, "Yy") && months && !shows(pattern, "mbBq")) pattern = "%Y-%m-%d";
  if (shows(pattern, "Yy") && ((days && !shows(pattern, "d")) || (months && shows(pattern, "q")))) {
    pattern = "%Y-%m-%d";
  }
  if (hours && !shows(pattern, "HI")) pattern += " %H:%M";
  if (minutes && !shows(pattern, "M")) {
    pattern.insert(pattern.find_last_of("HI") + 1, pattern.ends_with("%d%H") ? "%M" : ":%M");
  }
  if (seconds && !shows(pattern, "S")) {
    pattern.insert(pattern.find('M') + 1, pattern.find("%H%M") == std::string::npos ? ":%S" : "%S");
  }
  return pattern;
}

std::string format_stamp(const Civil& time, std::string_view pattern, int offset, int decimals) {
  std::string text;
  bool padded = true;
  const auto number = [&](std::int64_t value, std::size_t width = 2) {
    const auto digits = std::to_string(value);
    if (padded && digits.size() < width) text.append(width - digits.size(), '0');
    text += digits;
  };
  const int year = static_cast<int>(time.calendar.year());
  const int hour = time.second / 3600;
  // A week of ISO 8601 belongs to the year of its Thursday.
  const auto weekday = date::weekday(time.days) - date::Monday;
  const date::sys_days thursday = time.days - weekday + date::days(3);
  const date::year week_year = date::year_month_day(thursday).year();
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] != '%' || i + 1 == pattern.size()) {
      text += pattern[i];
      continue;
    }
    ++i;
    padded = pattern[i] != '-' || i + 1 == pattern.size();
    switch (padded ? pattern[i] : pattern[++i]) {
      case 'Y':
        number(year, 4);
        break;
      case 'y':
        year >= 1969 && year < 2069 ? number(year % 100) : number(year, 4);
        break;
      case 'G':
        number(static_cast<int>(week_year), 4);
        break;
      case 'V':
        number((thursday - date::sys_days(week_year / 1 / 1)).count() / 7 + 1);
        break;
      case 'u':
        number(weekday.count() + 1, 1);
        break;
      case 'q':
        number((time.month() + 2) / 3, 1);
        break;
      case 'm':
        number(time.month());
        break;
      case 'b':
        text += k_months[time.month() - 1].substr(0, 3);
        break;
      case 'B':
        text += k_months[time.month() - 1];
        break;
      case 'd':
        number(time.day());
        break;
      case 'D':
        text += std::to_string(time.days.time_since_epoch().count()) + " days";
        break;
      case 'H':  // without a date, the hours run on past 24
        number(shows(pattern, "YyGD")
                   ? hour
                   : hour + std::int64_t{24} * time.days.time_since_epoch().count());
        break;
      case 'I':
        number((hour + 11) % 12 + 1);
        break;
      case 'p':
        text += hour < 12 ? "AM" : "PM";
        break;
      case 'M':
        number(time.second / 60 % 60);
        break;
      case 'S':
        number(time.second % 60);
        if (decimals > 0) {
          (text += '.') += std::to_string(1'000'000 + time.microsecond).substr(1, decimals);
        }
        break;
      case 'z':
        text += offset < 0 ? '-' : '+';
        number(std::abs(offset) / 3600);
        text += ':';
        number(std::abs(offset) / 60 % 60);
        break;
      default:
        break;
    }
  }
  return text;
}

}  // namespace

std::optional<DateOrder> order_of(const TimeForm& form) {
  const std::string_view start = std::string_view(form.pattern).substr(0, 3);
  if (!form.in_seconds() || !shows(form.pattern, "m") || shows(start, "Y")) return {};
  return shows(start, "d") ? DateOrder::day_first : DateOrder::month_first;
}

std::vector<std::string> format_stamps(std::span<const double> times, const TimeForm& form) {
  std::vector<Civil> civil;
  civil.reserve(times.size());
  int decimals = 0;
  const bool signed_clock = !shows(form.pattern, "YyGDIz");
  for (const double time : times) {
    const int microsecond =
        civil.emplace_back(signed_clock ? std::abs(time) : time, form.offset).microsecond;
    if (microsecond != 0) decimals = std::max(decimals, microsecond % 1000 == 0 ? 3 : 6);
  }
  const std::string pattern = fine_enough(form.pattern, civil);
  std::vector<std::string> texts;
  texts.reserve(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    texts.push_back((signed_clock && times[i] < 0 ? "-" : "") +
                    format_stamp(civil[i], pattern, form.offset, decimals));
  }
  return texts;
}

bool is_month_end(double time, int offset) {
  const date::year_month_day day = Civil(time, offset).calendar;
  return day == day.year() / day.month() / date::last;
}

double add_months(double time, int months, const TimeForm& form) {
  const Civil start(time, form.offset);
  auto later = start.calendar + date::months(months);
  if (!later.ok() || (form.month_ends && is_month_end(time, form.offset))) {
    later = later.year() / later.month() / date::last;
  }
  return time + k_day_seconds * (date::sys_days(later) - start.days).count();
}

}  // namespace driftline::table

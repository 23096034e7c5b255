#include "table/stamp.hpp"

#include <date/date.h>

#include <array>
#include <cmath>
#include <utility>

#include "driftline/error.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace driftline {
namespace {

constexpr std::array<std::string_view, 12> k_months = {
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

// Reads a stamp from left to right, and writes its pattern on the way.
class StampParser {
 public:
  explicit StampParser(std::string_view text) : rest_(text) {}

  std::optional<Stamp> parse() {
    skip_weekday();
    const int days = read_days();
    const bool clock_alone = digits() > 0 && rest_.substr(digits()).starts_with(':');
    if (!clock_alone && !stamp_.pattern.empty()) return {};
    if (!clock_alone) {
      if (!read_date()) return {};
      stamp_.has_date = true;
      if (rest_.empty()) return std::move(stamp_);
      if (!literal("T_") && !separator()) return {};
    }
    if (!read_clock() || !read_zone() || !rest_.empty()) return {};
    stamp_.has_clock = true;
    stamp_.clock += days * k_day_seconds;
    return std::move(stamp_);
  }

 private:
  [[nodiscard]] std::size_t digits() const {
    return std::ranges::find_if_not(rest_, is_digit) - rest_.begin();
  }

  bool literal(std::string_view choices) {
    if (rest_.empty() || !has(choices, rest_[0])) return false;
    stamp_.pattern += rest_[0];
    rest_.remove_prefix(1);
    return true;
  }

  bool separator() {
    if (!literal("-/., \x1f")) return false;
    while (literal(" ")) {
    }
    return true;
  }

  int take(std::size_t count) {
    int value = 0;
    for (const char c : rest_.substr(0, count)) value = 10 * value + (c - '0');
    rest_.remove_prefix(count);
    return value;
  }

  void mark(char code) { (stamp_.pattern += '%') += code; }

  bool field(char code, int& value, std::size_t most = 2) {
    const std::size_t count = std::min(digits(), most);
    if (count == 1) stamp_.spelling += code;
    mark(code);
    value = take(count);
    return count > 0;
  }

  void skip_weekday() {
    if (rest_.empty() || !is_letter(rest_[0])) return;
    if (!is_one_of(rest_.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"})) return;
    rest_.remove_prefix(std::min(rest_.find_first_of(", "), rest_.size()));
    rest_.remove_prefix(std::min(rest_.find_first_not_of(", "), rest_.size()));
  }

  // pandas writes a length of time as "2 days 01:30:00".
  int read_days() {
    constexpr std::string_view k_word = " days ";
    if (digits() == 0 || digits() > 5 || !rest_.substr(digits()).starts_with(k_word)) return 0;
    const int days = take(digits());
    rest_.remove_prefix(k_word.size());
    stamp_.pattern = "%D ";
    return days;
  }

  bool month_name() {
    const auto word = rest_.substr(0, std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    if (word.size() < 3) return false;
    const auto found = std::ranges::find_if(
        k_months, [&](auto name) { return same_letters(word, name.substr(0, word.size())); });
    if (found == k_months.end()) return false;
    stamp_.month = static_cast<int>(found - k_months.begin()) + 1;
    if (word.size() > 3 && word.size() == found->size()) stamp_.spelling += 'B';
    mark('b');
    rest_.remove_prefix(word.size());
    return true;
  }

  bool last_year() {
    if (digits() == 4) return field('Y', stamp_.year, 4);
    if (digits() != 2 || !field('y', stamp_.year)) return false;
    stamp_.year += stamp_.year < 69 ? 2000 : 1900;  // as POSIX has it
    return true;
  }

  bool read_date() {
    if (digits() == 8)
      return field('Y', stamp_.year, 4) && field('m', stamp_.month) && field('d', stamp_.day);
    if (digits() == 4) return field('Y', stamp_.year, 4) && after_year();
    if (month_name()) {
      if (!separator()) return false;
      return digits() == 4 ? last_year() : field('d', stamp_.day) && separator() && last_year();
    }
    if (!field('1', stamp_.day)) return false;
    const bool separated = separator();
    if (month_name()) {
      stamp_.pattern[1] = 'd';
      std::ranges::replace(stamp_.spelling, '1', 'd');
      separator();
      return last_year();
    }
    stamp_.order_open = true;
    return separated && field('2', stamp_.month) && separator() && last_year();
  }

  bool after_year() {
    const bool dotted = rest_.starts_with('.');
    const bool separated = separator();
    if (literal("Qq")) {
      if (!field('q', stamp_.month, 1)) return false;
      stamp_.month = 3 * stamp_.month - 2;
      return true;
    }
    if (!separated || !(month_name() || field('m', stamp_.month))) return false;
    if (rest_.empty()) return !dotted;  // 2024.10 is a number
    return separator() && field('d', stamp_.day);
  }

  bool read_clock() {
    const bool own_column = stamp_.pattern.ends_with(k_cell_break);
    const std::size_t hour_code = stamp_.pattern.size() + 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    double fraction = 0;
    if (!field('H', hour, stamp_.has_date ? 2 : 6)) return false;
    if (literal(":.\x1f")) {
      if (!field('M', minute)) return false;
      if (literal(":.\x1f")) {
        if (!field('S', second)) return false;
        if (rest_.starts_with('.') || rest_.starts_with(',')) {
          rest_.remove_prefix(1);
          fraction = *plain_number("0." + std::string(rest_.substr(0, digits())));
          rest_.remove_prefix(digits());
        }
      } else if (stamp_.pattern.ends_with(".%M") && has(stamp_.spelling, 'M')) {
        return false;  // 10.5 is not five past ten
      }
    } else if (!own_column) {
      return false;
    }
    if (const auto half = trimmed(rest_).substr(0, 2); is_one_of(half, {"am", "pm"})) {
      if (hour < 1 || hour > 12) return false;
      hour = hour % 12 + (to_lower(half[0]) == 'p' ? 12 : 0);
      literal(" ");
      rest_ = trimmed(rest_).substr(2);
      mark('p');
      stamp_.pattern[hour_code] = 'I';
    }
    stamp_.clock = 3600.0 * hour + 60 * minute + second + fraction;
    return minute < 60 && second <= 60 && (!stamp_.has_date || stamp_.clock <= k_day_seconds);
  }

  bool read_zone() {
    if (rest_.empty()) return true;
    literal(" ");
    stamp_.offset = 0;
    if (is_one_of(rest_, {"z", "utc", "gmt"})) {
      stamp_.pattern += std::exchange(rest_, {});
      return true;
    }
    if (!rest_.starts_with('+') && !rest_.starts_with('-')) return false;
    const int sign = rest_[0] == '-' ? -1 : 1;
    rest_.remove_prefix(1);
    if (digits() != 2 && digits() != 4) return false;
    const int hours = take(2);
    if (rest_.starts_with(':')) rest_.remove_prefix(1);
    const int minutes = digits() == 2 ? take(2) : 0;
    stamp_.offset = sign * (3600 * hours + 60 * minutes);
    mark('z');
    return hours < 24 && minutes < 60;
  }

  std::string_view rest_;
  Stamp stamp_;
};

// A time as a calendar and a clock at some offset show it, to the microsecond.
struct Civil {
  Civil(double time, int offset) {
    constexpr double k_year_0 = -62167219200;
    constexpr double k_year_10000 = 253402300800;
    if (!(time + offset >= k_year_0 && time + offset < k_year_10000)) {
      throw Error(ErrorCode::bad_option, "A time lies outside the years 0 to 9999.");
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
  int second = 0;  // of the day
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
  if (shows(pattern, "Yy") && ((days && !shows(pattern, "d")) || (months && shows(pattern, "q")))) {
    pattern = "%Y-%m-%d";
  }
  if (hours && !shows(pattern, "HI")) pattern += " %H:%M";
  if (minutes && !shows(pattern, "M")) pattern.insert(pattern.find_last_of("HI") + 1, ":%M");
  if (seconds && !shows(pattern, "S")) pattern.insert(pattern.find('M') + 1, ":%S");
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
        number(shows(pattern, "YyD")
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
        if (decimals > 0)
          (text += '.') += std::to_string(1'000'000 + time.microsecond).substr(1, decimals);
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

std::optional<double> Stamp::seconds(DateOrder order, int default_offset) const {
  const bool swapped = order_open && order == DateOrder::month_first;
  const auto calendar = date::year(year) / (swapped ? day : month) / (swapped ? month : day);
  if (!calendar.ok()) return {};
  const double days = date::sys_days(calendar).time_since_epoch().count();
  return days * k_day_seconds - offset.value_or(default_offset) + clock;
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  return StampParser(trimmed(text)).parse();
}

std::string settle_pattern(std::string_view pattern, std::string_view spelling, DateOrder order) {
  std::string result;
  for (char c : pattern) {
    if (result.ends_with('%')) {
      const bool pair = c == '1' || c == '2';
      if (has(spelling, c == 'I' ? 'H' : c) ||
          (pair && spelling.find_first_of("12") != std::string_view::npos))
        result += '-';
      if (pair) c = (c == '1') == (order == DateOrder::day_first) ? 'd' : 'm';
      if (c == 'b' && has(spelling, 'B')) c = 'B';
    }
    result += c;
  }
  return result;
}

std::optional<DateOrder> order_of(const TimeForm& form) {
  const std::string_view start = std::string_view(form.pattern).substr(0, 3);
  if (!form.in_seconds() || !shows(form.pattern, "m") || shows(start, "Y")) return {};
  return shows(start, "d") ? DateOrder::day_first : DateOrder::month_first;
}

std::vector<std::string> format_stamps(std::span<const double> times, const TimeForm& form) {
  std::vector<Civil> civil;
  civil.reserve(times.size());
  int decimals = 0;
  for (const double time : times) {
    const int microsecond = civil.emplace_back(time, form.offset).microsecond;
    if (microsecond != 0) decimals = std::max(decimals, microsecond % 1000 == 0 ? 3 : 6);
  }
  const std::string pattern = fine_enough(form.pattern, civil);
  std::vector<std::string> texts;
  texts.reserve(times.size());
  for (const Civil& time : civil)
    texts.push_back(format_stamp(time, pattern, form.offset, decimals));
  return texts;
}

double add_months(double time, int months, int offset) {
  const Civil start(time, offset);
  auto later = start.calendar + date::months(months);
  if (!later.ok()) later = later.year() / later.month() / date::last;
  return time + k_day_seconds * (date::sys_days(later) - start.days).count();
}

}  // namespace driftline

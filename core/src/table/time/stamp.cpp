#include "table/time/stamp.hpp"

#include <date/date.h>

#include <utility>

#include "base/text.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// Reads a stamp from left to right, and writes its pattern on the way.
class StampParser {
 public:
  explicit StampParser(std::string_view text) : rest_(text) {}

  std::optional<Stamp> parse() {
    skip_weekday();
    const int days = read_days();
    const bool signed_clock = stamp_.pattern.empty()
                                  ? rest_.starts_with('-') || rest_.starts_with('+')
                                  : rest_.starts_with('+');
    const double sign = signed_clock && rest_[0] == '-' ? -1 : 1;
    if (signed_clock) rest_.remove_prefix(1);
    const bool clock_alone = digits() > 0 && rest_.substr(digits()).starts_with(':');
    if (!clock_alone && (signed_clock || !stamp_.pattern.empty())) return {};
    if (!clock_alone) {
      if (!read_date()) return {};
      stamp_.has_date = true;
      if (rest_.empty()) return std::move(stamp_);
      if (!literal("Tt_") && !separator() && !stamp_.pattern.ends_with("%m%d")) return {};
    }
    if (!read_clock() || !read_zone() || !rest_.empty()) return {};
    stamp_.has_clock = true;
    stamp_.clock = sign * stamp_.clock + days * k_day_seconds;
    return std::move(stamp_);
  }

 private:
  [[nodiscard]] std::size_t digits() const { return base::leading_digits(rest_); }

  bool literal(std::string_view choices) {
    if (rest_.empty() || !base::has(choices, rest_[0])) return false;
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
    if (rest_.empty() || !base::is_letter(rest_[0])) return;
    if (!base::is_one_of(rest_.substr(0, 3), {"mon", "tue", "wed", "thu", "fri", "sat", "sun"})) {
      return;
    }
    rest_.remove_prefix(std::min(rest_.find_first_of(", "), rest_.size()));
    rest_.remove_prefix(std::min(rest_.find_first_not_of(", "), rest_.size()));
  }

  // A length of time has its days first: "-1 days +23:30:00" in pandas, "1 day, 2:30:00" in Python,
  // "1.02:30:00" in .NET and "1-02:30:00" in Slurm.
  int read_days() {
    const bool negative = rest_.starts_with('-');
    const std::size_t count = base::leading_digits(rest_.substr(negative));
    if (count == 0 || count > 5) return 0;
    const auto after = rest_.substr(negative + count);
    for (const std::string_view word : {" days, ", " day, ", " days ", " day ", "d ", ".", "-"}) {
      if (!after.starts_with(word)) continue;
      if (word.size() == 1 &&
          (negative || after.size() < 9 || after[3] != ':' || after[6] != ':')) {
        return 0;
      }
      rest_.remove_prefix(negative);
      const int days = take(count);
      rest_.remove_prefix(word.size());
      stamp_.pattern = "%D ";
      return negative ? -days : days;
    }
    return 0;
  }

  bool month_name() {
    const auto word =
        rest_.substr(0, std::ranges::find_if_not(rest_, base::is_letter) - rest_.begin());
    if (word.size() < 3) return false;
    const auto found = std::ranges::find_if(
        k_months, [&](auto name) { return base::same_letters(word, name.substr(0, word.size())); });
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
    stamp_.year += stamp_.year < 69 ? 2000 : 1900;  // This is the rule of POSIX.
    return true;
  }

  bool read_date() {
    if (const auto run = digits(); run == 6 || run == 8 || run == 10 || run == 12 || run == 14) {
      return field('Y', stamp_.year, 4) && field('m', stamp_.month) &&
             (run == 6 || field('d', stamp_.day));
    }
    if (digits() == 4) return field('Y', stamp_.year, 4) && after_year();
    if (month_name()) {
      // Spreadsheets show a month as Jan-24.
      const bool short_year = rest_.size() == 3 && rest_[0] == '-';
      if (!separator()) return false;
      return digits() == 4 || short_year ? last_year()
                                         : field('d', stamp_.day) && separator() && last_year();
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

  // In ISO 8601 a week starts on Monday, and the first week holds 4 January.
  bool read_week() {
    int week = 0;
    int day = 1;
    stamp_.pattern[1] = 'G';
    if (!field('V', week) || (literal("-") && !field('u', day, 1))) return false;
    const date::sys_days fourth = date::year(stamp_.year) / 1 / 4;
    const auto monday = fourth - (date::weekday(fourth) - date::Monday) + date::weeks(week - 1);
    const bool exists =
        date::year_month_day(monday + date::days(3)).year() == date::year(stamp_.year);
    stamp_.set_day(monday.time_since_epoch().count() + day - 1);
    if (!exists || day < 1 || day > 7) stamp_.day = 0;
    return true;
  }

  bool after_year() {
    const bool dotted = rest_.starts_with('.');
    const bool separated = separator();
    if (literal("Ww")) return read_week();
    if (literal("Qq")) {
      if (!field('q', stamp_.month, 1)) return false;
      stamp_.month = 3 * stamp_.month - 2;
      return true;
    }
    if (!separated || !(month_name() || field('m', stamp_.month))) return false;
    if (rest_.empty()) return !dotted;  // 2024.10 is a number.
    return separator() && field('d', stamp_.day);
  }

  double read_fraction() {
    if (!rest_.starts_with('.') && !rest_.starts_with(',')) return 0;
    rest_.remove_prefix(1);
    const double fraction = *plain_number("0." + std::string(rest_.substr(0, digits())));
    rest_.remove_prefix(digits());
    return fraction;
  }

  bool read_clock() {
    const bool may_lack_minutes =
        stamp_.pattern.ends_with(k_cell_break) || stamp_.pattern == "%Y%m%d";
    const std::size_t hour_code = stamp_.pattern.size() + 1;
    int hour = 0;
    int minute = 0;
    int second = 0;
    double fraction = 0;
    const bool compact = stamp_.has_date && (digits() == 4 || digits() == 6);
    const auto next_field = [&](std::string_view marks) {
      return compact ? digits() > 0 : literal(marks);
    };
    if (!field('H', hour, stamp_.has_date ? 2 : 6)) return false;
    const bool colons = rest_.starts_with(':');
    if (next_field(":.\x1f")) {
      if (!field('M', minute)) return false;
      // In 12:30.5 the point does not start the seconds.
      if (next_field(colons ? ":\x1f" : ":.\x1f")) {
        if (!field('S', second)) return false;
        fraction = read_fraction();
      } else if (stamp_.pattern.ends_with(".%M") && base::has(stamp_.spelling, 'M')) {
        return false;  // 10.5 is not five past ten.
      }
    } else if (!may_lack_minutes) {
      return false;
    }
    if (const auto half = base::trimmed(rest_).substr(0, 2); base::is_one_of(half, {"am", "pm"})) {
      if (hour < 1 || hour > 12) return false;
      hour = hour % 12 + (base::to_lower(half[0]) == 'p' ? 12 : 0);
      literal(" ");
      rest_ = base::trimmed(rest_).substr(2);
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
    if (base::is_one_of(rest_, {"z", "utc", "gmt"})) {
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

}  // namespace

void Stamp::set_day(int days) {
  const date::year_month_day calendar{date::sys_days(date::days(days))};
  year = static_cast<int>(calendar.year());
  month = static_cast<int>(static_cast<unsigned>(calendar.month()));
  day = static_cast<int>(static_cast<unsigned>(calendar.day()));
}

std::optional<double> Stamp::seconds(DateOrder order, int default_offset) const {
  const bool swapped = order_open && order == DateOrder::month_first;
  const auto calendar = date::year(year) / (swapped ? day : month) / (swapped ? month : day);
  if (!calendar.ok()) return {};
  const double days = date::sys_days(calendar).time_since_epoch().count();
  return days * k_day_seconds - offset.value_or(default_offset) + clock;
}

std::optional<Stamp> parse_stamp(std::string_view text) {
  return StampParser(base::trimmed(text)).parse();
}

std::string settle_pattern(std::string_view pattern, std::string_view spelling, DateOrder order) {
  std::string result;
  for (char c : pattern) {
    if (result.ends_with('%')) {
      const bool pair = c == '1' || c == '2';
      if (base::has(spelling, c == 'I' ? 'H' : c) ||
          (pair && spelling.find_first_of("12") != std::string_view::npos)) {
        result += '-';
      }
      if (pair) c = (c == '1') == (order == DateOrder::day_first) ? 'd' : 'm';
      if (c == 'b' && base::has(spelling, 'B')) c = 'B';
    }
    result += c;
  }
  return result;
}

std::optional<WordedNumber> parse_worded_number(std::string_view text) {
  text = base::trimmed(text);
  if (const auto value = plain_number(text)) return WordedNumber{*value, "%f"};
  const auto is_word = [](char c) { return base::is_letter(c) || c == ' ' || c == '_'; };
  const auto first = std::ranges::find_if_not(text, is_word);
  const auto last = std::find_if(first, text.end(), is_word);
  const auto value = plain_number({first, last});
  if (!value || !std::all_of(last, text.end(), is_word)) return {};
  // In "day-3" the dash is more likely a hyphen, and "Jan 5" is no count.
  if (first != text.begin() && *first == '-' && first[-1] != ' ') return {};
  if (parse_stamp(std::string(text) + " 2000")) return {};
  return WordedNumber{*value,
                      std::string(text.begin(), first) + "%f" + std::string(last, text.end())};
}

}  // namespace driftline::table

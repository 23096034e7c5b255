#include "table/time/digit_times.hpp"

#include <array>
#include <cmath>
#include <set>
#include <span>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/time/time_format.hpp"

namespace driftline::table {
namespace {

struct DigitForm {
  const char* format;
  double least;  // No time of this form is a smaller number.
  double most;
  std::size_t enough;  // This many distinct times cannot all fit by chance. 0 means none suffice.
};

constexpr std::array<DigitForm, 7> k_forms = {{{"%H%M", 0, 2359, 0},
                                               {"%y%m%d", 10101, 991231, 5},
                                               {"%H%M%S", 0, 235959, 0},
                                               {"%d%m%Y", 1011900, 31122100, 4},
                                               {"%m%d%Y", 1011900, 12312100, 4},
                                               {"%y%m%d%H", 1010100, 99123123, 6},
                                               {"%y%m%d%H%M", 101010000, 9912312359, 12}}};

// Says whether the gaps from one hundred to the next stand out among numbers, and not in the form.
bool has_false_gaps(const std::set<double>& numbers, const std::vector<double>& times,
                    double unit) {
  double within = 0;                  // This is the longest gap within a hundred.
  double across = 0;                  // This is the longest gap between hundreds, in the form.
  double shortest_across = HUGE_VAL;  // This is the shortest gap there, as numbers.
  std::size_t i = 1;
  for (auto number = std::next(numbers.begin()); number != numbers.end(); ++number, ++i) {
    const double before = *std::prev(number);
    if (std::floor(*number / 100) == std::floor(before / 100)) {
      within = std::max(within, *number - before);
    } else {
      across = std::max(across, (times[i] - times[i - 1]) / unit);
      shortest_across = std::min(shortest_across, *number - before);
    }
  }
  return across <= within && shortest_across > within;
}

// Says whether whole numbers, which span more than one hundred, may be in the form.
bool may_be(const DigitForm& form, const std::set<double>& numbers, bool padded) {
  if (*numbers.begin() < form.least || *numbers.rbegin() > form.most) return false;
  std::vector<double> times;
  for (const double number : numbers) {
    const std::string digits = number_text(number);
    const bool lost_zero = digits.size() == 7 && std::string_view(form.format).ends_with("%Y");
    const auto stamp = parse_formatted((lost_zero ? "0" : "") + digits, form.format);
    if (!stamp || stamp->year < 1900 || stamp->year > 2100) return false;
    times.push_back(stamp->seconds(DateOrder::day_first, 0).value_or(0));
  }
  if (padded || (form.enough > 0 && numbers.size() >= form.enough)) return true;
  // A design such as 0, 10, 20, 50, 100 fits a clock by chance.
  if (*numbers.begin() < 100 && (*numbers.rbegin() < 200 || numbers.size() < 8)) return false;
  const char last = std::string_view(form.format).back();
  return has_false_gaps(numbers, times,
                        last == 'S'   ? 1
                        : last == 'M' ? 60
                        : last == 'H' ? 3600
                                      : k_day_seconds);
}

}  // namespace

void require_plain_numbers(const TimeAxis& axis, bool padded) {
  std::set<double> numbers;
  constexpr std::size_t k_sample_rows = 20'000;
  for (const double time :
       std::span(axis.times).first(std::min(axis.times.size(), k_sample_rows))) {
    if (std::isnan(time)) continue;
    if (time < 0 || time != std::floor(time)) return;
    // Only a year ends in 60 or more, which settles most tables within a few rows.
    const double year = std::fmod(time, 1e4);
    if (std::fmod(time, 100) >= 60 && (time < 1e6 || year < 1900 || year > 2100)) return;
    numbers.insert(time);
  }
  if (numbers.empty() ||
      std::floor(*numbers.begin() / 100) == std::floor(*numbers.rbegin() / 100)) {
    return;
  }
  for (const DigitForm& form : k_forms) {
    if (!may_be(form, numbers, padded)) continue;
    base::refuse_table(
        "The times in " + base::in_quotes(axis.name) + ", such as " +
        number_text(*numbers.rbegin()) +
        ", may be dates or clock times written as digits. If so, give `time_format=" + form.format +
        "` or the like. If they are plain numbers, give `time_format=%f`.");
  }
}

}  // namespace driftline::table

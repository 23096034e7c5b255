#include "table/time/duration.hpp"

#include <array>

#include "base/text.hpp"
#include "table/dataset/dataset.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

struct Unit {
  std::array<std::string_view, 3> names;
  double seconds;
  int months = 0;
};

constexpr std::array<Unit, 9> k_units = {{{{"us", "us", "microsecond"}, 1e-6},
                                          {{"ms", "msec", "millisecond"}, 1e-3},
                                          {{"s", "sec", "second"}, 1},
                                          {{"min", "min", "minute"}, 60},
                                          {{"h", "hr", "hour"}, 3600},
                                          {{"d", "d", "day"}, k_day_seconds},
                                          {{"w", "wk", "week"}, 7 * k_day_seconds},
                                          {{"mo", "mon", "month"}, k_month_seconds, 1},
                                          {{"y", "yr", "year"}, k_year_seconds, 12}}};

const Unit* find_unit(std::string_view text) {
  std::string word = base::lowered(text);
  for (int tries = 0; tries < 2; ++tries) {
    const auto unit =
        std::ranges::find_if(k_units, [&](const Unit& u) { return base::has(u.names, word); });
    if (unit != k_units.end()) return &*unit;
    if (word.size() < 3 || !word.ends_with('s')) break;
    word.pop_back();
  }
  return nullptr;
}

template <class Test>
std::string_view take_while(std::string_view& text, Test test) {
  const auto part = text.substr(0, std::ranges::find_if_not(text, test) - text.begin());
  text.remove_prefix(part.size());
  return part;
}

}  // namespace

std::optional<Duration> duration_with_unit(std::string_view text) {
  text = base::trimmed(text);
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  Duration total;
  for (int parts = 0; !text.empty(); ++parts) {
    const auto number =
        plain_number(take_while(text, [](char c) { return base::is_digit(c) || c == '.'; }));
    const auto gap = take_while(text, [](char c) { return c == ' ' || c == '_'; });
    const auto word = take_while(text, base::is_letter);
    // A lone "m" may be months, but in "1h 30m" it is minutes.
    const Unit* unit = find_unit(word == "m" && (parts > 0 || !text.empty()) ? "min" : word);
    if (!number || unit == nullptr || (parts > 0 && unit->seconds >= total.unit)) return {};
    total = {total.seconds + sign * *number * unit->seconds,
             unit->months > 0 ? total.months + sign * *number * unit->months : 0, unit->seconds,
             "%f" + std::string(gap) + std::string(word == "m" ? "min" : word)};
    take_while(text, [](char c) { return c == ' ' || c == ','; });
  }
  return total.unit > 0 ? std::optional(total) : std::nullopt;
}

std::optional<double> parse_duration(std::string_view text) {
  const auto duration = duration_with_unit(text);
  return duration ? std::optional(duration->seconds) : std::nullopt;
}

std::optional<double> unit_of(const TimeForm& form) {
  return form.pattern.starts_with("%f") ? parse_duration("1" + form.pattern.substr(2))
                                        : std::nullopt;
}

}  // namespace driftline::table

#include "table/time/find_time.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

std::optional<Stamp> first_stamp(const Column& column) {
  const auto label =
      std::ranges::find_if_not(column.labels, [](const auto& text) { return means_missing(text); });
  return label == column.labels.end() ? std::nullopt : parse_stamp(*label);
}

bool is_compact_day(double number) { return number >= 19000101 && number <= 21001231; }

// Says whether the digits are a day, or a day and an hour or more of a clock.
bool starts_with_day(double number) {
  return is_compact_day(number) || is_compact_day(std::floor(number / 1e2)) ||
         is_compact_day(std::floor(number / 1e4)) || is_compact_day(std::floor(number / 1e6));
}

bool holds_dates(const Column& column) {
  const auto stamp = first_stamp(column);
  if (stamp) return stamp->has_date;
  // Six digits are too often an id to make a column the time.
  return holds_compact_dates(column, false) && std::ranges::any_of(column.cells, starts_with_day);
}

// Finds a time that is spread over columns: a date and a clock, or a year, a month and so on.
Columns spread_time(const FreeColumns& columns, const Columns& named) {
  const auto extend = [&](Columns parts, std::initializer_list<std::string_view> names) {
    for (const auto name : names) {
      if (columns.find(name) == nullptr || base::has(parts, columns.find(name))) break;
      parts.push_back(columns.find(name));
    }
    return parts.size() > 1 ? parts : Columns{};
  };
  if (named.empty()) {
    // The last two are the names of weather stations and buoys, where MM is not mm.
    Columns parts = extend({}, {"year", "month", "day", "hour", "minute", "second"});
    if (parts.empty()) parts = extend({}, {"yr", "mo", "dy", "hr", "mn"});
    for (const std::string_view year : {"YYYY", "YY"}) {
      if (parts.empty()) parts = extend({}, {year, "MM", "DD", "hh", "mm", "ss"});
    }
    return parts;
  }
  for (const Column* date : named) {
    const auto stamp = first_stamp(*date);
    if (!holds_dates(*date) || (stamp && stamp->has_clock)) continue;
    if (named.size() == 1) return extend({date}, {"hour", "minute", "second"});
    const Column* clock = named[0] == date ? named[1] : named[0];
    if (named.size() == 2 && !clock->labels.empty() && first_stamp(joined({date, clock}))) {
      return {date, clock};
    }
  }
  return {};
}

[[noreturn]] void ask_for_time(const std::string& problem, const Columns& candidates) {
  base::refuse_table(problem + " Name it with `time`. The candidates are " +
                     base::in_quotes(names_of(candidates)) + ".");
}

Columns usual_time(const FreeColumns& columns, const TableOptions& options) {
  const Columns open = columns.unclaimed(options);
  Columns found = those(open, Hint::time);
  if (found.empty()) found = those(open, holds_dates);
  if (Columns parts = spread_time(columns, found); !parts.empty()) return parts;

  const Columns calendar = those(open, Hint::calendar);
  if (found.size() == 1 && !calendar.empty() && !holds_dates(*found[0])) {
    // Beside a column "day", a column "time" may start again each day.
    const Levels times = levels_of(found[0]->cells);
    for (const Column* column : calendar) {
      if (crossed(times, levels_of(column->cells)).size() > times.size()) found.push_back(column);
    }
  }
  if (found.empty()) found = calendar;
  if (found.empty()) found = those(open, Hint::duration);
  if (found.empty()) ask_for_time("No column has a usual name for the time.", columns.all());
  if (found.size() > 1) ask_for_time("More than one column may be the time.", found);
  return found;
}

// Gives the columns that "time" or "date,time" names, or none if one of them is not there.
Columns named_time(const FreeColumns& columns, const std::string& name) {
  if (const Column* whole = columns.find(name)) return {whole};
  Columns parts;
  for (const auto part : base::split_at(name, ',')) parts.push_back(columns.find(part));
  return base::has(parts, nullptr) ? Columns{} : parts;
}

}  // namespace

Column joined(const Columns& columns) {
  Column result{.name = columns[0]->name};
  Levels levels = levels_of(columns[0]->cells);
  for (std::size_t c = 1; c < columns.size(); ++c) {
    result.name += "," + columns[c]->name;
    levels = crossed(levels, levels_of(columns[c]->cells));
  }
  for (const Index row : levels.example) {
    std::string text;
    for (const Column* column : columns) {
      const std::string cell = cell_text(*column, row);
      if (means_missing(cell)) {
        text = k_cell_break;
        break;
      }
      (text += base::trimmed(cell)) += k_cell_break;
    }
    text.pop_back();
    result.labels.push_back(std::move(text));
  }
  result.cells.reserve(levels.of_row.size());
  for (const Index level : levels.of_row) {
    result.cells.push_back(level == k_no_index ? k_empty_cell : level);
  }
  return result;
}

bool holds_compact_dates(const Column& column, bool numbers_expected) {
  // Under such a name, one impossible day is a typing error and not a sign of plain numbers.
  const bool named = base::lowered(column.name).find("date") != std::string::npos;
  double first = HUGE_VAL;
  double last = 0;
  for (const double cell : column.cells) {
    if (std::isnan(cell)) continue;
    first = std::min(first, cell);
    last = std::max(last, cell);
    if (cell != std::floor(cell)) return false;
    if (named && is_compact_day(cell)) continue;
    const auto stamp = parse_stamp(number_text(cell));
    if (!stamp || stamp->year < 1900 || stamp->year > 2100 ||
        !stamp->seconds(DateOrder::day_first, 0)) {
      return false;
    }
  }
  if (!numbers_expected) return last > 0;
  // A few numbers may be dates by chance, and within a month it makes no difference.
  return is_compact_day(last) && (named || last - first > 31);
}

Columns take_time_columns(FreeColumns& columns, const TableOptions& options,
                          const Schema* trained) {
  const std::string& name =
      options.time.empty() && trained != nullptr ? trained->time : options.time;
  Columns parts = named_time(columns, name);
  // A model's time "t" is not its coordinate "T".
  if (trained != nullptr && !parts.empty() && base::has(trained->coordinates, parts[0]->name)) {
    parts.clear();
  }
  if (parts.empty() && !options.time.empty() &&
      (trained == nullptr || options.time != trained->time)) {
    ask_for_time("The table has no column " + base::in_quotes(name) + " for the time.",
                 columns.all());
  }
  if (parts.empty() && trained != nullptr && !trained->time_form.in_seconds()) {
    // Another name may mean another unit.
    ask_for_time("The model's time is " + base::in_quotes(name) + ", which this table lacks.",
                 columns.all());
  }
  if (parts.empty()) parts = usual_time(columns, options);
  for (const Column* part : parts) columns.take(*part);
  return parts;
}

}  // namespace driftline::table

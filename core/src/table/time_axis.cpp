#include "table/time_axis.hpp"

#include <cmath>

#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/stamp.hpp"
#include "table/text.hpp"

namespace driftline {
namespace {

using Columns = std::vector<const Column*>;

// The cells of some columns as one column of text.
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
      (text += trimmed(cell)) += k_cell_break;
    }
    text.pop_back();
    result.labels.push_back(std::move(text));
  }
  result.cells.reserve(levels.of_row.size());
  for (const Index level : levels.of_row)
    result.cells.push_back(level == k_no_index ? k_empty_cell : level);
  return result;
}

std::optional<Stamp> first_stamp(const Column& column) {
  const auto label =
      std::ranges::find_if_not(column.labels, [](const auto& text) { return means_missing(text); });
  return label == column.labels.end() ? std::nullopt : parse_stamp(*label);
}

// As numbers, 20240131 and 20240201 would lie 70 days apart.
bool holds_compact_dates(const Column& column) {
  bool any = false;
  for (const double cell : column.cells) {
    if (std::isnan(cell)) continue;
    if (cell < 19000101 || cell > 21001231) return false;
    const auto stamp = parse_stamp(number_text(cell));
    if (!stamp || stamp->has_clock || !stamp->seconds(DateOrder::day_first, 0)) return false;
    any = true;
  }
  return any;
}

bool holds_dates(const Column& column) {
  const auto stamp = first_stamp(column);
  return stamp ? stamp->has_date : holds_compact_dates(column);
}

// A date and a clock time, or a year, a month and so on.
Columns spread_time(const FreeColumns& columns, const Columns& named) {
  const auto extend = [&](Columns parts, std::initializer_list<std::string_view> names) {
    for (const auto name : names) {
      if (columns.find(name) == nullptr) break;
      parts.push_back(columns.find(name));
    }
    return parts.size() > 1 ? parts : Columns{};
  };
  if (named.empty()) return extend({}, {"year", "month", "day", "hour", "minute", "second"});
  for (const Column* date : named) {
    const auto stamp = first_stamp(*date);
    if (!holds_dates(*date) || (stamp && stamp->has_clock)) continue;
    if (named.size() == 1) return extend({date}, {"hour", "minute", "second"});
    const Column* clock = named[0] == date ? named[1] : named[0];
    if (named.size() == 2 && !clock->labels.empty() && first_stamp(joined({date, clock})))
      return {date, clock};
  }
  return {};
}

[[noreturn]] void ask_for_time(const std::string& problem, const Columns& candidates) {
  refuse_table(problem + " Name it with --time. The candidates are " +
               in_quotes(names_of(candidates)) + ".");
}

Columns find_time(const FreeColumns& columns, const TableOptions& options) {
  const auto those = [&](auto test) {
    Columns found;
    for (const Column* column : columns.all()) {
      const bool has_role = same_letters(column->name, options.id) ||
                            has(options.columns, column->name) ||
                            has(options.events, column->name) ||
                            (options.covariates && has(*options.covariates, column->name));
      if (!has_role && test(*column)) found.push_back(column);
    }
    return found;
  };
  const auto hinted = [&](Hint hint) {
    return those([&](const Column& c) { return hint_of(c.name) == hint; });
  };
  Columns found = hinted(Hint::time);
  if (found.empty()) found = those(holds_dates);
  if (Columns parts = spread_time(columns, found); !parts.empty()) return parts;

  const Columns calendar = hinted(Hint::calendar);
  if (found.size() == 1 && !calendar.empty() && !holds_dates(*found[0])) {
    // Beside a column "day", a column "time" may start again each day.
    const Levels times = levels_of(found[0]->cells);
    for (const Column* column : calendar) {
      if (crossed(times, levels_of(column->cells)).size() > times.size()) found.push_back(column);
    }
  }
  if (found.empty()) found = calendar;
  if (found.empty()) found = hinted(Hint::duration);
  if (found.empty()) ask_for_time("No column has a usual name for the time.", columns.all());
  if (found.size() > 1) ask_for_time("More than one column may be the time.", found);
  return found;
}

// The columns that "time" or "date,time" names, or none if one of them is not there.
Columns named_time(const FreeColumns& columns, const std::string& name) {
  if (const Column* whole = columns.find(name)) return {whole};
  Columns parts;
  for (const auto part : split_at(name, ',')) parts.push_back(columns.find(part));
  return has(parts, nullptr) ? Columns{} : parts;
}

// Reads the distinct texts of a time column, which must all have one form.
class LabelReader {
 public:
  LabelReader(const Column& column, const TableOptions& options)
      : column_(column), times_(column.labels.size(), k_empty_cell) {
    std::vector<bool> used(column.labels.size());
    for (const double cell : column.cells) {
      if (!std::isnan(cell)) used[static_cast<std::size_t>(cell)] = true;
    }
    for (Index label = 0; label < used.size(); ++label) {
      if (used[label] && !means_missing(column.labels[label], options.missing))
        present_.push_back(label);
    }
  }

  TimeAxis read(std::optional<DateOrder> given, std::optional<DateOrder> remembered) {
    // The middle label decides, so that a message blames the odd one out.
    if (!present_.empty() && parse_stamp(column_.labels[present_[present_.size() / 2]])) {
      read_stamps(given, remembered);
    } else if (!present_.empty()) {
      read_numbers();
    }
    TimeAxis axis{column_.name, form_, column_.cells};
    for (double& time : axis.times) {
      if (!std::isnan(time)) time = times_[static_cast<std::size_t>(time)];
    }
    return axis;
  }

 private:
  [[nodiscard]] std::string shown(Index label) const {
    std::string text = column_.labels[label];
    std::ranges::replace(text, k_cell_break, ' ');
    return in_quotes(text);
  }

  [[noreturn]] void refuse(Index label, const std::string& problem) const {
    const auto row = std::ranges::find(column_.cells, label) - column_.cells.begin() + 1;
    refuse_table("The time " + shown(label) + " in row " + std::to_string(row) + " of " +
                 in_quotes(column_.name) + " " + problem);
  }

  void read_numbers() {
    const Index middle = present_[present_.size() / 2];
    const auto usual = parse_worded_number(column_.labels[middle]);
    for (const Index label : present_) {
      const auto number = parse_worded_number(column_.labels[label]);
      if (!usual || !number)
        refuse(usual ? label : middle,
               "is not a number, or a date such as 2024-01-31 or 2024-01-31 18:30.");
      if (!same_letters(number->pattern, usual->pattern))
        refuse(label, "is not in the form of " + shown(middle) + ".");
      form_.pattern = std::max(form_.pattern, number->pattern);
      times_[label] = number->value;
    }
    if (form_.pattern == "%f") form_.pattern.clear();
  }

  void read_stamps(std::optional<DateOrder> order, std::optional<DateOrder> remembered) {
    const Index middle = present_[present_.size() / 2];
    const Stamp usual = *parse_stamp(column_.labels[middle]);
    if (!order) order = settle_order(remembered);
    std::string spelling;
    double latest = -HUGE_VAL;
    for (const Index label : present_) {
      const auto stamp = parse_stamp(column_.labels[label]);
      if (!stamp || stamp->has_date != usual.has_date)
        refuse(label, "is not in the form of " + shown(middle) + ".");
      if (stamp->offset.has_value() != usual.offset.has_value()) {
        refuse(label,
               "cannot be compared with " + shown(middle) + ": only one of them has a time zone.");
      }
      const auto time = stamp->seconds(*order, 0);
      if (!time)
        refuse(label, stamp->order_open
                          ? "is not a date with day and month in the order of the others."
                          : "is not a day of the calendar.");
      times_[label] = *time;
      // The fullest spelling stands for the column, since some programs leave out 00:00.
      if (std::pair(stamp->pattern.size(), std::string_view(stamp->pattern)) >
          std::pair(form_.pattern.size(), std::string_view(form_.pattern))) {
        form_.pattern = stamp->pattern;
      }
      for (const char c : stamp->spelling) {
        if (!has(spelling, c)) spelling += c;
      }
      if (*time > latest) form_.offset = stamp->offset.value_or(0);
      latest = std::max(latest, *time);
    }
    form_.pattern = settle_pattern(form_.pattern, spelling, *order);
    if (form_.pattern.find("%z") == std::string::npos) form_.offset = 0;
  }

  [[nodiscard]] DateOrder settle_order(std::optional<DateOrder> remembered) const {
    Index open = k_no_index;
    for (const Index label : present_) {
      const std::string_view text = column_.labels[label];
      if (text.size() >= 4 && std::ranges::all_of(text.substr(0, 4), is_digit)) continue;
      const auto stamp = parse_stamp(text);
      if (!stamp || !stamp->order_open) continue;
      if (stamp->day > 12) return DateOrder::day_first;
      if (stamp->month > 12) return DateOrder::month_first;
      open = std::min(open, label);
    }
    if (open != k_no_index && !remembered) {
      refuse(open,
             "may have the day or the month first, and no other date settles it. Give --date-order "
             "day-first or --date-order month-first.");
    }
    return remembered.value_or(DateOrder::day_first);
  }

  const Column& column_;
  std::vector<Index> present_;
  std::vector<double> times_;
  TimeForm form_;
};

void require_same_scale(const TimeAxis& axis, const TimeForm& trained) {
  const TimeForm& form = axis.form;
  const auto kind = [](const TimeForm& f) -> std::string {
    if (f.in_seconds()) return f.has_dates() ? "dates" : "clock times";
    return f.pattern.empty() ? "numbers" : "numbers such as " + in_quotes(format_time(1, f));
  };
  const bool plain = !form.in_seconds() && !trained.in_seconds() &&
                     (form.pattern.empty() || trained.pattern.empty());
  if (plain || same_letters(kind(form), kind(trained))) return;
  refuse_table("The model was trained on " + kind(trained) + ", but " + in_quotes(axis.name) +
               " holds " + kind(form) + ".");
}

// Sorting would put the hours after midnight before those of the evening.
void require_one_day(const TimeAxis& axis) {
  std::size_t falls = 0;
  std::size_t wrap = 0;
  for (std::size_t row = 1; row < axis.times.size(); ++row) {
    const double before = axis.times[row - 1];
    falls += axis.times[row] < before;
    const bool runs_on =
        row > 1 && axis.times[row] + k_day_seconds - before <= 2 * (before - axis.times[row - 2]);
    if (axis.times[row] < before && before < k_day_seconds && runs_on &&
        axis.times[row] != axis.times[0])
      wrap = row;
  }
  if (wrap > 0 && 3 * falls < axis.times.size()) {
    refuse_table("The clock times of " + in_quotes(axis.name) + " pass midnight in row " +
                 std::to_string(wrap + 1) +
                 ". Add the date, and name both columns with --time DATE,TIME.");
  }
}

}  // namespace

std::optional<WordedNumber> parse_worded_number(std::string_view text) {
  text = trimmed(text);
  if (const auto value = plain_number(text)) return WordedNumber{*value, "%f"};
  const auto is_word = [](char c) { return is_letter(c) || c == ' ' || c == '_'; };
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

TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options, const Schema* trained) {
  const std::string& name =
      options.time.empty() && trained != nullptr ? trained->time : options.time;
  Columns parts = named_time(columns, name);
  // A model's time "t" is not its coordinate "T".
  if (trained != nullptr && !parts.empty() && has(trained->coordinates, parts[0]->name))
    parts.clear();
  if (parts.empty() && !options.time.empty() &&
      (trained == nullptr || options.time != trained->time)) {
    ask_for_time("The table has no column " + in_quotes(name) + " for the time.", columns.all());
  }
  if (parts.empty() && trained != nullptr && !trained->time_form.in_seconds()) {
    // Another name may mean another unit.
    ask_for_time("The model's time is " + in_quotes(name) + ", which this table lacks.",
                 columns.all());
  }
  if (parts.empty()) parts = find_time(columns, options);
  for (const Column* part : parts) columns.take(*part);

  const auto remembered = order_of(trained != nullptr ? trained->time_form : TimeForm{});
  const bool numbers_expected = trained != nullptr && !trained->time_form.in_seconds();
  TimeAxis axis;
  if (parts.size() == 1 && !parts[0]->labels.empty()) {
    axis = LabelReader(*parts[0], options).read(options.date_order, remembered);
  } else if (parts.size() > 1 || (!numbers_expected && holds_compact_dates(*parts[0]))) {
    axis = LabelReader(joined(parts), options).read(options.date_order, remembered);
  } else {
    axis.name = parts[0]->name;
    axis.times = parts[0]->cells;
  }
  if (std::ranges::any_of(axis.times, [](double time) { return std::abs(time) > 1e150; })) {
    refuse_table("Column " + in_quotes(axis.name) +
                 " has a time that is infinite or beyond 1e150.");
  }
  if (all_empty(axis.times)) {
    refuse_table("The time column " + in_quotes(axis.name) + " is empty.");
  }
  if (axis.form.in_seconds() && !axis.form.has_dates()) require_one_day(axis);
  if (trained != nullptr) require_same_scale(axis, trained->time_form);
  return axis;
}

}  // namespace driftline

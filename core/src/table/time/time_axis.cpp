#include "table/time/time_axis.hpp"

#include <array>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/time/digit_times.hpp"
#include "table/time/duration.hpp"
#include "table/time/find_time.hpp"
#include "table/time/stamp.hpp"
#include "table/time/time_format.hpp"
#include "table/time/time_text.hpp"

namespace driftline::table {
namespace {

// Columns are read by their place, which would take the quarter of "year,quarter" for a month.
void require_parts_as_named(const Columns& parts, const TimeAxis& axis) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> k_codes = {
      {{"year", "YyG"}, {"quarter", "q"}, {"month", "mbB"}, {"week", "dV"}, {"day", "dD"}}};
  const auto patterns = base::split_at(axis.form.pattern, k_cell_break);
  for (std::size_t part = 0; part < std::min(parts.size(), patterns.size()); ++part) {
    for (const auto& [name, codes] : k_codes) {
      if (!base::same_letters(parts[part]->name, name) ||
          patterns[part].find_first_of(codes) != std::string::npos) {
        continue;
      }
      base::refuse_table("In the time " + base::in_quotes(axis.name) + ", column " +
                         base::in_quotes(parts[part]->name) + " cannot be read as the " +
                         std::string(name) +
                         ". Give the time as one column, as in 2024-01-31 or 2024Q1.");
    }
  }
}

// Spreadsheets count days from 1900 or from 1904, so these numbers do not say which dates they are.
bool may_be_serial_dates(const TimeAxis& axis) {
  constexpr double k_year_1970 = 25569;
  constexpr double k_year_2100 = 73051;
  return axis.form.pattern.empty() && std::ranges::none_of(axis.times, [](double time) {
           return time < k_year_1970 || time >= k_year_2100;
         });
}

// A model that counts in hours can read a table in days.
void convert_unit(TimeAxis& axis, const TimeForm& trained) {
  const auto from = unit_of(axis.form);
  const auto to = unit_of(trained);
  if (!from || !to) return;
  if (*from != *to) {
    for (double& time : axis.times) time = time * *from / *to;
  }
  axis.form.pattern = trained.pattern;
}

void require_same_scale(const TimeAxis& axis, const TimeForm& trained) {
  const TimeForm& form = axis.form;
  const auto kind = [](const TimeForm& f) -> std::string {
    if (f.in_seconds()) return f.has_dates() ? "dates" : "clock times";
    return f.pattern.empty() ? "numbers" : "numbers such as " + base::in_quotes(format_time(1, f));
  };
  const bool plain = !form.in_seconds() && !trained.in_seconds() &&
                     (form.pattern.empty() || trained.pattern.empty());
  if (plain || base::same_letters(kind(form), kind(trained))) return;
  base::refuse_table("The model was trained on " + kind(trained) + ", but " +
                     base::in_quotes(axis.name) + " holds " + kind(form) + "." +
                     (trained.has_dates() && may_be_serial_dates(axis)
                          ? " If a spreadsheet wrote them, format the column as dates."
                          : ""));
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
        axis.times[row] != axis.times[0]) {
      wrap = row;
    }
  }
  if (wrap > 0 && 3 * falls < axis.times.size()) {
    base::refuse_table("The clock times of " + base::in_quotes(axis.name) +
                       " pass midnight in row " + std::to_string(wrap + 1) +
                       ". Add the date, and name both columns with `time=DATE,TIME`.");
  }
}

}  // namespace

TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options, const Schema* trained,
                        std::vector<std::string>& notes) {
  const Columns parts = take_time_columns(columns, options, trained);
  const TimeForm known = trained != nullptr ? trained->time_form : TimeForm{};
  const bool numbers_expected = trained != nullptr && !known.in_seconds();
  const std::string& format = options.time_format.empty() ? known.format : options.time_format;
  const bool formatted = !format.empty() && format != k_plain_format;
  TimeAxis axis;
  if (parts.size() == 1 && !parts[0]->labels.empty()) {
    axis = read_time_text(*parts[0], options, known);
  } else if (parts.size() > 1 || formatted ||
             (format.empty() && holds_compact_dates(*parts[0], numbers_expected))) {
    axis = read_time_text(joined(parts), options, known);
    if (parts.size() > 1 && !formatted) require_parts_as_named(parts, axis);
  } else {
    axis.name = parts[0]->name;
    axis.times = parts[0]->cells;
    axis.form.format = format;
  }
  if (std::ranges::any_of(axis.times,
                          [](double time) { return std::abs(time) > k_largest_value; })) {
    base::refuse_table("Column " + base::in_quotes(axis.name) +
                       " has a time that is infinite or beyond 1e150.");
  }
  if (all_empty(axis.times)) {
    base::refuse_table("The time column " + base::in_quotes(axis.name) + " is empty.");
  }
  if (axis.form.in_seconds() && !axis.form.has_dates()) require_one_day(axis);
  if (trained == nullptr && axis.form.pattern.empty() && format.empty()) {
    const auto is_padded = [](const std::string& text) {
      return text.size() >= 4 && text[0] == '0';
    };
    require_plain_numbers(axis, std::ranges::any_of(parts[0]->labels, is_padded));
  }
  if (trained != nullptr) {
    convert_unit(axis, known);
    require_same_scale(axis, known);
  } else if (may_be_serial_dates(axis)) {
    notes.push_back("The times in " + base::in_quotes(axis.name) +
                    " are read as plain numbers. If they are a spreadsheet's dates, format them as "
                    "dates to ask for and get dates.");
  }
  return axis;
}

}  // namespace driftline::table

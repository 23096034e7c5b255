#include "table/time_axis.hpp"

#include <cmath>

#include "table/calendar.hpp"
#include "table/find_time.hpp"
#include "table/messages.hpp"
#include "table/numbers.hpp"
#include "table/stamp.hpp"
#include "table/text.hpp"

namespace driftline {
namespace {

// Reads the distinct texts of a time column, which must all have one form.
class TimeTextReader {
 public:
  TimeTextReader(const Column& column, const TableOptions& options)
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

TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options, const Schema* trained) {
  const Columns parts = take_time_columns(columns, options, trained);
  const auto remembered = order_of(trained != nullptr ? trained->time_form : TimeForm{});
  const bool numbers_expected = trained != nullptr && !trained->time_form.in_seconds();
  TimeAxis axis;
  if (parts.size() == 1 && !parts[0]->labels.empty()) {
    axis = TimeTextReader(*parts[0], options).read(options.date_order, remembered);
  } else if (parts.size() > 1 || (!numbers_expected && holds_compact_dates(*parts[0]))) {
    axis = TimeTextReader(joined(parts), options).read(options.date_order, remembered);
  } else {
    axis.name = parts[0]->name;
    axis.times = parts[0]->cells;
  }
  if (std::ranges::any_of(axis.times,
                          [](double time) { return std::abs(time) > k_largest_value; })) {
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

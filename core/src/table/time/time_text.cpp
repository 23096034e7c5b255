#include "table/time/time_text.hpp"

#include <array>
#include <cmath>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

class TimeTextReader {
 public:
  TimeTextReader(const Column& column, const TableOptions& options)
      : column_(column), times_(column.labels.size(), k_empty_cell) {
    std::vector<bool> used(column.labels.size());
    for (const double cell : column.cells) {
      if (!std::isnan(cell)) used[static_cast<std::size_t>(cell)] = true;
    }
    for (Index label = 0; label < used.size(); ++label) {
      if (used[label] && !means_missing(column.labels[label], options.missing)) {
        present_.push_back(label);
      }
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
    return base::in_quotes(text);
  }

  [[noreturn]] void refuse(Index label, const std::string& problem) const {
    const auto row = std::ranges::find(column_.cells, label) - column_.cells.begin() + 1;
    base::refuse_table("The time " + shown(label) + " in row " + std::to_string(row) + " of " +
                       base::in_quotes(column_.name) + " " + problem);
  }

  void read_numbers() {
    const Index middle = present_[present_.size() / 2];
    const auto usual = parse_worded_number(column_.labels[middle]);
    for (const Index label : present_) {
      const auto number = parse_worded_number(column_.labels[label]);
      if (!usual || !number) {
        refuse(usual ? label : middle,
               "is not a number, or a date such as 2024-01-31 or 2024-01-31 18:30.");
      }
      if (!base::same_letters(number->pattern, usual->pattern)) {
        refuse(label, "is not in the form of " + shown(middle) + ".");
      }
      form_.pattern = std::max(form_.pattern, number->pattern);
      times_[label] = number->value;
    }
    if (form_.pattern == "%f") form_.pattern.clear();
  }

  void read_stamps(std::optional<DateOrder> order, std::optional<DateOrder> remembered) {
    const Index middle = present_[present_.size() / 2];
    const Stamp usual = *parse_stamp(column_.labels[middle]);
    if (!order && has_short_years(usual)) require_year_last();
    if (!order) order = settle_order(remembered);
    std::string spelling;
    double latest = -HUGE_VAL;
    for (const Index label : present_) {
      const auto stamp = parse_stamp(column_.labels[label]);
      if (!stamp || stamp->has_date != usual.has_date) {
        refuse(label, "is not in the form of " + shown(middle) + ".");
      }
      if (stamp->offset.has_value() != usual.offset.has_value()) {
        refuse(label,
               "cannot be compared with " + shown(middle) + ": only one of them has a time zone.");
      }
      const auto time = stamp->seconds(*order, 0);
      if (!time) {
        refuse(label, stamp->order_open
                          ? "is not a date with day and month in the order of the others."
                          : "is not a day of the calendar.");
      }
      times_[label] = *time;
      // The fullest spelling stands for the column, since some programs leave out 00:00.
      if (std::pair(stamp->pattern.size(), std::string_view(stamp->pattern)) >
          std::pair(form_.pattern.size(), std::string_view(form_.pattern))) {
        form_.pattern = stamp->pattern;
      }
      for (const char c : stamp->spelling) {
        if (!base::has(spelling, c)) spelling += c;
      }
      if (*time > latest) form_.offset = stamp->offset.value_or(0);
      latest = std::max(latest, *time);
    }
    form_.pattern = settle_pattern(form_.pattern, spelling, *order);
    if (form_.pattern.find("%z") == std::string::npos) form_.offset = 0;
  }

  static bool has_short_years(const Stamp& stamp) {
    return stamp.order_open && stamp.pattern.find("%y") != std::string::npos;
  }

  // Dates such as 24-01-31, 24-02-01 run in order only with the year first, and otherwise lie
  // decades apart. Text sorted by the day is in that order too, but its first number varies more.
  void require_year_last() const {
    std::vector<std::array<int, 3>> dates;
    for (const Index label : present_) {
      const auto stamp = parse_stamp(column_.labels[label]);
      if (!stamp || stamp->month > 12 || stamp->year % 100 < 1 || stamp->year % 100 > 31) return;
      dates.push_back({stamp->day, stamp->month, stamp->year % 100});
    }
    const auto reversed = [](const auto& date) { return std::array{date[2], date[1], date[0]}; };
    const auto [low, high] = std::ranges::minmax(dates, {}, reversed);
    if (std::ranges::is_sorted(dates) && !std::ranges::is_sorted(dates, {}, reversed) &&
        dates.back()[0] - dates.front()[0] < high[2] - low[2]) {
      refuse(present_[0],
             "may have the year first. If so, write years with four digits. If not, give "
             "`date_order`.");
    }
  }

  [[nodiscard]] DateOrder settle_order(std::optional<DateOrder> remembered) const {
    Index open = k_no_index;
    for (const Index label : present_) {
      const std::string_view text = column_.labels[label];
      if (text.size() >= 4 && std::ranges::all_of(text.substr(0, 4), base::is_digit)) continue;
      const auto stamp = parse_stamp(text);
      if (!stamp || !stamp->order_open) continue;
      if (stamp->day > 12) return DateOrder::day_first;
      if (stamp->month > 12) return DateOrder::month_first;
      open = std::min(open, label);
    }
    if (open != k_no_index && !remembered) {
      refuse(open,
             "may have the day or the month first, and no other date settles it. Give "
             "`date_order=day-first` or `date_order=month-first`.");
    }
    return remembered.value_or(DateOrder::day_first);
  }

  const Column& column_;
  std::vector<Index> present_;
  std::vector<double> times_;
  TimeForm form_;
};

}  // namespace

TimeAxis read_time_text(const Column& column, const TableOptions& options,
                        std::optional<DateOrder> remembered) {
  return TimeTextReader(column, options).read(options.date_order, remembered);
}

}  // namespace driftline::table

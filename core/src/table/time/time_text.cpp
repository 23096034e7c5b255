#include "table/time/time_text.hpp"

#include <array>
#include <cmath>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/time/calendar.hpp"
#include "table/time/duration.hpp"
#include "table/time/time_format.hpp"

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

  TimeAxis read(const TableOptions& options, const TimeForm& trained) {
    form_.format = options.time_format.empty() ? trained.format : options.time_format;
    if (!present_.empty()) read_labels(options.date_order, trained);
    TimeAxis axis{column_.name, form_, column_.cells};
    for (double& time : axis.times) {
      if (!std::isnan(time)) time = times_[static_cast<std::size_t>(time)];
    }
    return axis;
  }

 private:
  [[nodiscard]] std::optional<Stamp> stamp_of(Index label) const {
    return read_stamp(column_.labels[label], form_.format);
  }

  // The first readable one of a few labels sets the form, so that a message blames the odd one out.
  void read_labels(std::optional<DateOrder> order, const TimeForm& trained) {
    const bool plain = form_.format == k_plain_format;
    for (const std::size_t quarter : {2, 1, 3, 0}) {
      const Index usual = present_[present_.size() * quarter / 4];
      const std::string& text = column_.labels[usual];
      // Beside digits with a leading zero, 120101 is no month of the year 1201.
      const bool number = form_.format.empty() && plain_number(text) &&
                          std::ranges::any_of(column_.labels, [](const auto& label) {
                            return label.starts_with('0');
                          });
      if (!plain && !number && stamp_of(usual)) {
        read_stamps(usual, order, order_of(trained));
        return;
      }
      if ((plain || form_.format.empty()) &&
          (parse_worded_number(text) || duration_with_unit(text))) {
        read_numbers(usual);
        return;
      }
    }
    base::refuse_table(
        "The times in " + base::in_quotes(column_.name) + ", such as " + shown(present_[0]) +
        (form_.format.empty()
             ? ", are in no known form. Describe it with `time_format`, in which %Y-%m-%d %H:%M "
               "stands for 2024-01-31 18:30."
             : ", do not fit the `time_format` " + base::in_quotes(form_.format) + "."));
  }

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

  // Lengths of time in several units are counted in the smallest of them.
  bool read_durations() {
    Duration finest{.unit = HUGE_VAL};
    for (const Index label : present_) {
      const auto duration = duration_with_unit(column_.labels[label]);
      if (!duration && plain_number(column_.labels[label]) != 0.0) return false;
      times_[label] = duration ? duration->seconds : 0;
      if (duration &&
          std::tie(duration->unit, finest.pattern) < std::tie(finest.unit, duration->pattern)) {
        finest = *duration;
      }
    }
    for (const Index label : present_) times_[label] /= finest.unit;
    form_.pattern = finest.pattern;
    return true;
  }

  void read_numbers(Index middle) {
    const auto usual = parse_worded_number(column_.labels[middle]);
    for (const Index label : present_) {
      const auto number = parse_worded_number(column_.labels[label]);
      if (!usual || !number || !base::same_letters(number->pattern, usual->pattern)) {
        if (read_durations()) return;
        refuse(label, "is not in the form of " + shown(middle) + ".");
      }
      form_.pattern = std::max(form_.pattern, number->pattern);
      times_[label] = number->value;
    }
    if (form_.pattern == "%f") form_.pattern.clear();
  }

  // A timer counts 57:30 and then 1:00:00, while some programs write 10:00 for 10:00:00. Where a
  // column has clocks of two and of three parts, the order of the rows tells which it is.
  void settle_short_clocks() {
    const auto is_short = [&](Index label) {
      return std::ranges::count(column_.labels[label], ':') == 1;
    };
    const auto first_short = std::ranges::find_if(present_, is_short);
    if (first_short == present_.end() || std::ranges::all_of(present_, is_short)) return;
    std::array<std::vector<double>, 2>
        readings;  // One is hours and minutes, and the other minutes and seconds.
    for (const Index label : present_) {
      const auto hours = parse_stamp(column_.labels[label]);
      const auto minutes =
          is_short(label) ? parse_formatted(column_.labels[label], "%M:%S") : hours;
      // A timer shows hours only from the first hour on.
      if (!minutes || minutes->has_date || (!is_short(label) && minutes->clock < 3600)) return;
      readings[0].push_back(hours ? hours->clock : k_empty_cell);
      readings[1].push_back(minutes->clock);
    }
    const auto disorder = [](const std::vector<double>& times) {
      std::size_t falls = 0;
      for (std::size_t i = 1; i < times.size(); ++i) falls += !(times[i] >= times[i - 1]);
      return std::min(falls, times.size() - 1 - falls);
    };
    if (disorder(readings[0]) == 0 && disorder(readings[1]) > 0) return;
    if (disorder(readings[0]) == 0 || disorder(readings[1]) > 0) {
      refuse(*first_short,
             "may be minutes and seconds, or hours and minutes. Give `time_format=%M:%S` or "
             "`time_format=%H:%M`.");
    }
    form_.format = "%M:%S";
  }

  // Jan-24 is a month of 2024, but Jan-05, Jan-06 and Jan-07 are more likely days.
  void require_short_months() const {
    std::set<int> months;
    std::set<int> numbers;
    for (const Index label : present_) {
      const auto stamp = parse_stamp(column_.labels[label]);
      if (!stamp || stamp->year % 100 < 1 || stamp->year % 100 > 31) return;
      months.insert(stamp->month);
      numbers.insert(stamp->year);
    }
    if (numbers.size() > months.size() && (months.size() < 12 || numbers.size() == 31)) {
      refuse(
          present_[0],
          "may be a month of a year, or a day. Give `time_format=%b-%y` or `time_format=%b-%d`.");
    }
  }

  void read_stamps(Index middle, std::optional<DateOrder> order,
                   std::optional<DateOrder> remembered) {
    const Stamp usual = stamp_of(middle).value_or(Stamp{});
    if (form_.format.empty()) {
      if (!usual.has_date) settle_short_clocks();
      if (usual.pattern == "%b-%y") require_short_months();
    } else {
      order = DateOrder::day_first;  // With a format, no date that is read leaves the order open.
    }
    if (!order && has_short_years(usual)) require_year_last();
    form_.month_ends = usual.has_date;
    if (!order) order = settle_order(remembered);
    std::string spelling;
    double latest = -HUGE_VAL;
    for (const Index label : present_) {
      const auto stamp = stamp_of(label);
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
      form_.month_ends = form_.month_ends && is_month_end(*time, stamp->offset.value_or(0));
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
      refuse(
          present_[0],
          "may have the year first. If so, give `time_format=%y-%m-%d` or the like. If not, give "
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
                        const TimeForm& trained) {
  return TimeTextReader(column, options).read(options, trained);
}

}  // namespace driftline::table

// This file reads the times that users ask for: single ones, lists, ranges and leads.

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/dataset/dataset.hpp"
#include "table/numbers.hpp"
#include "table/time/calendar.hpp"
#include "table/time/duration.hpp"
#include "table/time/time_format.hpp"

namespace driftline::table {
namespace {

constexpr int k_most_months = 120'000;

// A time of several columns is shown with spaces between them, as in "2024 1 31 18".
std::string with_cell_breaks(std::string_view shown, const TimeForm& form) {
  std::string text(base::trimmed(shown));
  auto breaks = std::ranges::count(form.pattern, k_cell_break);
  for (auto c = text.rbegin(); c != text.rend() && breaks > 0; ++c) {
    if (*c != ' ') continue;
    *c = k_cell_break;
    --breaks;
  }
  return text;
}

std::optional<double> try_time(std::string_view text, const TimeForm& form) {
  if (!form.in_seconds()) {
    const auto length = parse_duration(text);
    const auto unit = length ? unit_of(form) : std::nullopt;
    const auto number = parse_worded_number(text);
    if (length && unit && !(number && number->pattern == form.pattern)) return *length / *unit;
    if (!number || !std::isfinite(number->value)) return {};
    if (number->pattern != "%f" && !base::same_letters(number->pattern, form.pattern)) return {};
    return number->value;
  }
  auto stamp = read_stamp(text, form.format);
  if (!stamp && base::has(form.pattern, k_cell_break)) {
    stamp = parse_stamp(with_cell_breaks(text, form));
  }
  if (!stamp || stamp->has_date != form.has_dates()) return {};
  auto order = order_of(form);
  if (stamp->order_open && !order) {
    if (stamp->day <= 12 && stamp->month <= 12) return {};
    order = stamp->day > 12 ? DateOrder::day_first : DateOrder::month_first;
  }
  return stamp->seconds(order.value_or(DateOrder::day_first), form.offset);
}

[[noreturn]] void refuse_time(std::string_view text, const TimeForm& form) {
  constexpr double k_example = 1704067200;  // This is the start of 2024.
  base::refuse_option(base::in_quotes(text) + " is not a time in the table's form, such as " +
                      base::in_quotes(format_time(form.has_dates()    ? k_example - form.offset
                                                  : form.in_seconds() ? 36000
                                                                      : 2.5,
                                                  form)) +
                      ".");
}

std::size_t range_size(double start, double stop, double step) {
  if (!(step > 0) || std::isinf(step)) {
    base::refuse_option("The STEP of START:STOP:STEP must be a positive number.");
  }
  if (stop < start) base::refuse_option("In START:STOP:STEP, STOP lies before START.");
  const double rounding = 1e-9 + 4e-16 * std::max(std::abs(start), std::abs(stop)) / step;
  const double count = std::floor((stop - start) / step + std::min(rounding, 0.5)) + 1;
  base::require_within(static_cast<std::uint64_t>(std::min(count, 1e18)), k_max_times, "times");
  return static_cast<std::size_t>(count);
}

// Gives the power of ten that makes both whole numbers, or 0. Sums taken in those units are the
// numbers that a person would write: 0:1:0.01 has 0.07, not 0.07000000000000001.
double decimal_scale(double a, double b) {
  double scale = 1;
  const auto whole = [&](double value) {
    return std::abs(value) * scale < 9e15 && std::round(value * scale) / scale == value;
  };
  for (int digits = 0; digits <= 22; ++digits, scale *= 10) {
    if (whole(a) && whole(b)) return scale;
  }
  return 0;
}

std::vector<double> even_range(double start, double stop, double step) {
  std::vector<double> times(range_size(start, stop, step));
  const double scale = decimal_scale(start, step);
  for (std::size_t i = 0; i < times.size(); ++i) {
    const auto steps = static_cast<double>(i);
    times[i] = scale > 0 ? (std::round(start * scale) + steps * std::round(step * scale)) / scale
                         : start + steps * step;
  }
  return times;
}

// A lead of whole months follows the calendar.
double after(double now, double lead, const TimeForm& form) {
  const double months = lead / k_month_seconds;
  if (form.has_dates() && months >= 1 && months <= k_most_months && months == std::floor(months)) {
    return add_months(now, static_cast<int>(months), form);
  }
  const double scale = decimal_scale(now, lead);
  return scale > 0 ? (std::round(now * scale) + std::round(lead * scale)) / scale : now + lead;
}

std::vector<double> month_range(double start, double stop, const Duration& step,
                                const TimeForm& form) {
  range_size(start, stop, step.seconds);
  if (step.months != std::floor(step.months) || step.months > k_most_months) {
    base::refuse_option(
        "A STEP in months or years must be a whole number of months, within 10000 years.");
  }
  std::vector<double> times;
  for (int months = 0;; months += static_cast<int>(step.months)) {
    const double time = add_months(start, months, form);
    if (time > stop) return times;
    times.push_back(time);
  }
}

// Clock times have colons of their own, so each colon is tried as the one between START and STOP.
std::optional<std::vector<double>> try_range(std::string_view text, const TimeForm& form) {
  constexpr std::size_t k_longest = 200;
  const auto last = text.rfind(':');
  if (last == std::string_view::npos || text.size() > k_longest) return {};
  const auto step = base::trimmed(text.substr(last + 1));
  for (auto colon = text.find(':'); colon < last; colon = text.find(':', colon + 1)) {
    const auto start = try_time(text.substr(0, colon), form);
    const auto stop = try_time(text.substr(colon + 1, last - colon - 1), form);
    if (!start || !stop) continue;
    if (!form.in_seconds()) return even_range(*start, *stop, try_time(step, form).value_or(0));
    const auto duration = duration_with_unit(step);
    if (!duration) {
      base::refuse_option("The STEP " + base::in_quotes(step) +
                          " needs a unit, as in 30s, 15min, 1h, 7d, 1mo or 1y.");
    }
    return duration->months > 0 ? month_range(*start, *stop, *duration, form)
                                : even_range(*start, *stop, duration->seconds);
  }
  return {};
}

std::vector<double> parse_list(std::string_view text, const TimeForm& form) {
  const auto parts = base::split_at(text, ',');
  base::require_within(parts.size(), k_max_times, "times");
  std::vector<double> times;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    auto time = try_time(parts[i], form);
    // "Jan 5, 2024" has a comma of its own.
    if (!time && form.in_seconds() && i + 1 < parts.size()) {
      time = try_time(std::string(parts[i]) + "," + std::string(parts[i + 1]), form);
      i += time ? 1 : 0;
    }
    if (!time && !form.in_seconds() && base::has(parts[i], ':')) {
      base::refuse_option(base::in_quotes(text) + " is not START:STOP:STEP or T1,T2,...");
    }
    if (!time) refuse_time(parts[i], form);
    times.push_back(*time);
  }
  return times;
}

}  // namespace

double parse_time(const Time& time, const Schema& schema) {
  const TimeForm& form = schema.time_form;
  if (const auto* number = std::get_if<double>(&time)) {
    if (!std::isfinite(*number)) base::refuse_option("A time must be finite.");
    // A table's 20240131 is a date, and so is a caller's.
    return form.pattern.starts_with("%Y%m") || form.pattern.starts_with("%y%m")
               ? try_time(number_text(*number), form).value_or(*number)
               : *number;
  }
  const auto& text = std::get<std::string>(time);
  const auto parsed = try_time(text, form);
  if (!parsed) refuse_time(text, form);
  return *parsed;
}

std::vector<double> parse_times(const Times& times, const Schema& schema) {
  if (const auto* text = std::get_if<std::string>(&times);
      text != nullptr && !base::trimmed(*text).empty()) {
    auto range = try_range(*text, schema.time_form);
    return range ? std::move(*range) : parse_list(*text, schema.time_form);
  }
  const auto* given = std::get_if<std::vector<double>>(&times);
  if (given == nullptr || given->empty()) {
    base::refuse_option("No times were given. Give START:STOP:STEP or T1,T2,...");
  }
  base::require_within(given->size(), k_max_times, "times");
  std::vector<double> numbers = *given;
  for (double& number : numbers) number = parse_time(number, schema);
  return numbers;
}

}  // namespace driftline::table

namespace driftline {

std::vector<double> times_ahead(double now, std::string_view leads, const TimeForm& form) {
  const auto lead = [&](std::string_view text) {
    const auto plain = table::plain_number(base::trimmed(text));
    const auto length = form.in_seconds() && plain != 0.0 ? table::parse_duration(text) : plain;
    if (!length || !(*length >= 0) || std::isinf(*length)) {
      base::refuse_option(base::in_quotes(text) + " is not a lead time, such as " +
                          (form.in_seconds() ? "30s, 1h or 7d." : "0.5."));
    }
    return *length;
  };
  std::vector<double> times;
  if (const auto range = base::split_at(leads, ':'); range.size() == 3) {
    times = table::even_range(lead(range[0]), lead(range[1]), lead(range[2]));
  } else {
    for (const auto part : base::split_at(leads, ',')) times.push_back(lead(part));
  }
  for (double& time : times) time = table::after(now, time, form);
  return times;
}

}  // namespace driftline

#include "table/roles/properties.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/correlation.hpp"

namespace driftline::table {
namespace {

// A property that explains half the variance in the paths' lengths is hardly a fact about their
// start. One that also bounds their ends from above needs less.
constexpr double k_leak_correlation = 0.7;
constexpr double k_bound_correlation = 0.4;
constexpr double k_standard_errors = 3.3;  // Chance then raises one alarm in a thousand.

}  // namespace

bool varies(const Field& field) {
  return std::ranges::adjacent_find(field.values, std::not_equal_to{}) != field.values.end();
}

bool is_property(const Field& field, const Placement& placement, const Dataset& data) {
  std::size_t paths = 0;
  std::size_t late = 0;
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    const Index group = placement.group_of[field.points[i]];
    if (i > 0 && placement.group_of[field.points[i - 1]] == group) {
      if (field.values[i] != field.values[i - 1]) return false;
    } else {
      ++paths;
      late += field.points[i] != data.starts[group];
    }
  }
  return varies(field) && (2 * late < paths || field.values.size() >= 2 * paths);
}

bool names_ranges(const Field& text, const Field& numbers, const Placement& placement) {
  const auto has_digit = [](const std::string& level) {
    return level.find_first_of("0123456789") != std::string::npos;
  };
  if (!std::ranges::all_of(text.levels, has_digit)) return false;
  std::map<Index, double> number_of_path;
  for (std::size_t i = 0; i < numbers.values.size(); ++i) {
    number_of_path[placement.group_of[numbers.points[i]]] = numbers.values[i];
  }
  std::map<double, double> level_of_number;
  for (std::size_t i = 0; i < text.values.size(); ++i) {
    const auto number = number_of_path.find(placement.group_of[text.points[i]]);
    if (number == number_of_path.end() ||
        level_of_number.try_emplace(number->second, text.values[i]).first->second !=
            text.values[i]) {
      return false;
    }
  }
  // In order of the numbers, each level must come in one run, and long enough not to be chance.
  std::size_t runs = 0;
  for (double last = -1; const auto& [number, level] : level_of_number) {
    runs += std::exchange(last, level) != level ? 1 : 0;
  }
  return runs == text.levels.size() && level_of_number.size() >= 4 * runs;
}

void refuse_stray_cell(const Field& field, const Placement& placement, const Dataset& data) {
  std::vector<double> steady;  // This is the value of each path that keeps one.
  std::vector<std::size_t> strays;
  for (std::size_t first = 0, stop = 0; first < field.values.size(); first = stop) {
    const Index group = placement.group_of[field.points[first]];
    while (stop < field.values.size() && placement.group_of[field.points[stop]] == group) ++stop;
    const auto values = std::span(field.values).subspan(first, stop - first);
    if (values.size() < 2) continue;
    const double usual = values.size() > 2 && values[1] == values[2] ? values[1] : values[0];
    const auto is_stray = [&](double value) { return value != usual; };
    const auto count = std::ranges::count_if(values, is_stray);
    if (count > 1 || strays.size() > 1 + data.groups() / 50) return;
    if (count == 0) {
      steady.push_back(usual);
    } else {
      strays.push_back(first + (std::ranges::find_if(values, is_stray) - values.begin()));
    }
  }
  if (strays.empty() || strays.size() > 1 + steady.size() / 50 || steady.size() < 3 ||
      levels_of(steady).size() < 2) {
    return;
  }
  const Index point = field.points[strays[0]];
  const double value = field.values[strays[0]];
  base::refuse_table(
      base::in_quotes(field.name) + " is constant within nearly every path, but is " +
      base::in_quotes(field.levels.empty() ? number_text(value)
                                           : field.levels[static_cast<std::size_t>(value)]) +
      " for " + base::in_quotes(data.ids[placement.group_of[point]]) + " at time " +
      format_time(data.times[point], data.schema.time_form) +
      ". Correct it if it is mistyped. Otherwise give `covariates` if it is an input, or `columns` "
      "if it is a measurement.");
}

void refuse_leak(const Field& field, const Placement& placement, const Dataset& data) {
  Correlation with_length;
  Correlation with_end;
  std::vector<double> values;
  std::size_t bounds = 0;
  for (std::size_t i = 0; i < field.values.size(); ++i) {
    const Index group = placement.group_of[field.points[i]];
    if (i > 0 && placement.group_of[field.points[i - 1]] == group) continue;
    const double value = values.emplace_back(field.values[i]);
    const double end = data.times[data.starts[group + 1] - 1];
    with_length.add(value, end - data.times[data.starts[group]]);
    with_end.add(value, end);
    bounds += value >= end;
  }
  // A few values are the arms of a design, which may well be followed for different times.
  if (levels_of(values).size() < 8) return;
  const bool bounds_ends =
      20 * bounds >= 19 * values.size() && with_end.value() > k_bound_correlation;
  const double strength = std::abs(with_length.value());
  if (strength > (bounds_ends ? k_bound_correlation : k_leak_correlation) &&
      with_length.standard_errors() > k_standard_errors) {
    base::refuse_table(base::in_quotes(field.name) +
                       " gives away when each path ends, so it may hold what is only known "
                       "afterwards, such as a time of death. "
                       "Give `covariates` with just the columns that are known when a path starts, "
                       "and leave out outcomes too.");
  }
}

}  // namespace driftline::table

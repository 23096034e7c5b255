#pragma once

#include <vector>

#include "table/dataset/dataset.hpp"

namespace driftline::table {

// Throws `limit` if a result of this many numbers would be too large.
void check_result_size(double cells);

// Returns a table with a row for each path and time: the id (where paths have one), the time, and
// these columns, which start empty and come last. Throws `limit` if it would be too large.
[[nodiscard]] Table path_table(const Schema& schema, const std::vector<std::string>& ids,
                               const std::vector<double>& times,
                               const std::vector<std::string>& names);

// Writes a number with this many significant digits.
[[nodiscard]] std::string rounded_text(double value, int digits);

// Results are worked out in order of time, and written in the order asked for.
struct SortedTimes {
  explicit SortedTimes(const std::vector<double>& asked);

  std::vector<double> times;
  std::vector<std::size_t> places;  // Each time has this place among those asked for.
};

// Sorts the times, and drops repeats.
[[nodiscard]] std::vector<double> increasing(std::vector<double> times);

[[nodiscard]] std::optional<double> parse_until(const std::optional<Time>& until,
                                                const Schema& schema);

}  // namespace driftline::table

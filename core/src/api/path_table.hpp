#pragma once

#include <vector>

#include "table/dataset.hpp"

namespace driftline {

// A table with a row for each path and time: the id (where paths have one), the time, and these
// columns, which start empty and come last. Throws `limit` if it would be too large.
[[nodiscard]] Table path_table(const Schema& schema, const std::vector<std::string>& ids,
                               const std::vector<double>& times,
                               const std::vector<std::string>& names);

// Each coordinate, followed by its lower and its upper bound.
[[nodiscard]] std::vector<std::string> band_names(const Schema& schema);

// Throws `limit` if a result of this many numbers would be too large.
void check_result_size(double cells);

// The places of `times`, from the earliest time to the latest.
[[nodiscard]] std::vector<std::size_t> time_order(const std::vector<double>& times);

}  // namespace driftline

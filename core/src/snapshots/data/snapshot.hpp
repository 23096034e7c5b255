#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// Returns the rows of one time, sorted by their values, so that nothing depends on the order of a
// table's rows.
[[nodiscard]] std::vector<std::size_t> snapshot_rows(const table::Dataset& data, std::size_t group);

// Returns the points of those rows, in that order. A point is its coordinates, then its covariates.
[[nodiscard]] transport::Sample snapshot(const table::Dataset& data, std::size_t group);

[[nodiscard]] std::vector<double> snapshot_times(const table::Dataset& data);

// Returns the last group at or before both times. Throws `bad_option` if there is none.
[[nodiscard]] std::size_t latest_snapshot(const table::Dataset& data, double time,
                                          std::optional<double> until = {});

// Compares two times by the shared rule, at the spacing of this table's snapshots.
[[nodiscard]] bool not_after(const table::Dataset& data, double time, double limit);

// A gap between these times that is longer than the result dwarfs the others, as the gap before a
// last sample taken weeks later does.
[[nodiscard]] double huge_gap(const std::vector<double>& times);

}  // namespace driftline::snapshots

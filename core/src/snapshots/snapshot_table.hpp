#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// Takes a snapshot, its time and increasing later times, and returns its points at each.
using Mover = std::function<std::vector<transport::Sample>(const transport::Sample&, double,
                                                           std::span<const double>)>;

// Returns `time,<coordinates...>,<covariates...>`, with the latest snapshot moved to each time.
[[nodiscard]] Table moved_snapshots(const table::Dataset& data, const std::vector<double>& times,
                                    std::optional<double> until, const Mover& mover);

// Returns `id,time,<coordinates...>,<covariates...>`, with each point of one snapshot moved through
// all the times. An id is the point's place in `snapshot_rows`.
[[nodiscard]] Table moved_points(const table::Dataset& data, const std::vector<double>& times,
                                 std::optional<double> until, const Mover& mover);

// These read the model's coordinates and covariates in a table of points, and each row's time. Both
// throw `bad_table`.
[[nodiscard]] transport::Sample read_points(const Table& points, const table::Schema& schema);
[[nodiscard]] std::vector<double> read_point_times(const Table& points,
                                                   const table::Schema& schema);

}  // namespace driftline::snapshots

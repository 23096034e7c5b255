#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// The last group at or before both times. Throws `bad_option` if there is none.
[[nodiscard]] std::size_t latest_snapshot(const table::Dataset& data, double time,
                                          std::optional<double> until = {});

// Takes a snapshot, its time and increasing later times, and returns its points at each.
using Mover = std::function<std::vector<transport::Sample>(const transport::Sample&, double,
                                                           std::span<const double>)>;

// `time,<coordinates...>`: for each time, the latest snapshot's points, moved there.
[[nodiscard]] Table moved_snapshots(const table::Dataset& data, const std::vector<double>& times,
                                    std::optional<double> until, const Mover& mover);

// `id,time,<coordinates...>`: each point of one snapshot, moved through all the times.
[[nodiscard]] Table moved_points(const table::Dataset& data, const std::vector<double>& times,
                                 std::optional<double> until, const Mover& mover);

// The model's coordinates in a table of points, and each row's time. Both throw `bad_table`.
[[nodiscard]] transport::Sample read_points(const Table& points, const table::Schema& schema);
[[nodiscard]] std::vector<double> read_point_times(const Table& points,
                                                   const table::Schema& schema);

}  // namespace driftline::snapshots

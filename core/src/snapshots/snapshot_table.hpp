#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "snapshots/snapshot_model.hpp"
#include "training/forecaster.hpp"

// This file lays out the results of a model of snapshots as tables.
namespace driftline::snapshots {

// Each takes a snapshot, its time and increasing later times, and returns its points at each. A
// mover that does not know where its points come from leaves their origins empty.
using Mover = std::function<std::vector<SnapshotModel::Drawn>(const transport::Sample&, double,
                                                              std::span<const double>)>;
using Follower = std::function<std::vector<SnapshotModel::Members>(const transport::Sample&, double,
                                                                   std::span<const double>)>;

// Returns `time,<coordinates...>,<conditions...>,<labels...>`, with the latest snapshot moved to
// each time.
[[nodiscard]] Table moved_snapshots(const table::Dataset& data, const std::vector<double>& times,
                                    std::optional<double> until, const Mover& mover);

// Returns the same columns after an id, with each member of one snapshot moved through all the
// times. If `weighted`, a last column has the number of descendants that each member stands for.
[[nodiscard]] Table moved_members(const table::Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until, bool weighted,
                                  const Follower& follower);

// Returns the table of `Model::fates`, for the first of the dataset's labels.
[[nodiscard]] Table fate_table(const SnapshotModel& model, const training::Query& query,
                               const std::vector<double>& times);

}  // namespace driftline::snapshots

#pragma once

#include "scoring/snapshot_scores.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::snapshots {

// Averages the scores of one time's conditions, each by its number of observed points, and lists
// those that have names.
[[nodiscard]] SnapshotScore mean_score(std::span<const SnapshotScore> scores);

// Scores each condition of a forecast against the same condition's observed points, and averages
// them. Pooling would reward a forecast that sends one arm where the other went.
// Throws if the samples share no condition.
[[nodiscard]] SnapshotScore score_conditions(double time, const transport::Sample& forecast,
                                             const transport::Sample& observed,
                                             const transport::Sample& start,
                                             const table::Schema& schema, base::Executor& executor);

}  // namespace driftline::snapshots

#pragma once

#include "scoring/snapshot_scores.hpp"

namespace driftline::snapshots {

// Averages the scores of one time's conditions, each by its number of observed points.
[[nodiscard]] SnapshotScore mean_score(std::span<const SnapshotScore> scores);

// Scores each condition of a forecast against the same condition's observed points, and averages
// them. Pooling would reward a forecast that sends one arm where the other went. The points have
// `coordinates` values and then their covariates. Throws if the samples share no condition.
[[nodiscard]] SnapshotScore score_conditions(double time, const transport::Sample& forecast,
                                             const transport::Sample& observed,
                                             const transport::Sample& start,
                                             std::size_t coordinates, base::Executor& executor);

}  // namespace driftline::snapshots

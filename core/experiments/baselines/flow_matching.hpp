#pragma once

#include <cstdint>

#include "driftline/reports.hpp"
#include "driftline/table.hpp"

// Tables here are snapshots: a column of times, then the coordinates.
namespace driftline::experiments {

// Optimal-transport flow matching (Tong et al. 2024). Trains on `train`, and moves the points of
// `start`, which have one time, to the time `to`.
[[nodiscard]] Table flow_match(const Table& train, const Table& start, double to,
                               std::uint64_t seed, int iterations);

// Scores any method's points as `Model::evaluate` scores a model's.
[[nodiscard]] SnapshotScore score_cloud(const Table& forecast, const Table& observed);

}  // namespace driftline::experiments

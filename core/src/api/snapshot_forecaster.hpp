#pragma once

#include "api/forecaster.hpp"
#include "snapshots/snapshot_model.hpp"
#include "systems/population_systems.hpp"

namespace driftline {

[[nodiscard]] std::shared_ptr<const Forecaster> snapshot_forecaster(SnapshotModel model,
                                                                    Origin origin);

// The system's own forecast, laid out as a model's is.
[[nodiscard]] Table population_truth(const PopulationSystem& system, const Table& table,
                                     const Times& asked, const std::optional<Time>& last);

}  // namespace driftline

#pragma once

#include "snapshots/snapshot_model.hpp"
#include "training/forecaster.hpp"

namespace driftline::snapshots {

[[nodiscard]] std::shared_ptr<const training::Forecaster> snapshot_forecaster(
    SnapshotModel model, training::Origin origin);

// Returns the model behind a forecaster, or null if the forecaster is of paths.
[[nodiscard]] const SnapshotModel* snapshot_model(const training::Forecaster& forecaster);

[[nodiscard]] std::shared_ptr<const training::Forecaster> load_snapshots(
    const storage::ModelFile& file, training::Origin origin);

}  // namespace driftline::snapshots

#pragma once

#include "snapshots/snapshot_model.hpp"
#include "training/forecaster.hpp"

namespace driftline::snapshots {

[[nodiscard]] std::shared_ptr<const training::Forecaster> snapshot_forecaster(
    SnapshotModel model, training::Origin origin);

[[nodiscard]] std::shared_ptr<const training::Forecaster> load_snapshots(
    const storage::ModelFile& file, training::Origin origin);

}  // namespace driftline::snapshots

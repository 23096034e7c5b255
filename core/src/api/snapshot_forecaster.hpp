#pragma once

#include "snapshots/snapshot_model.hpp"
#include "training/forecaster.hpp"

namespace driftline {

[[nodiscard]] std::shared_ptr<const training::Forecaster> snapshot_forecaster(
    snapshots::SnapshotModel model, training::Origin origin);

}  // namespace driftline

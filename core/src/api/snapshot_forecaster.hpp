#pragma once

#include "api/forecaster.hpp"
#include "snapshots/snapshot_model.hpp"

namespace driftline {

[[nodiscard]] std::shared_ptr<const Forecaster> snapshot_forecaster(SnapshotModel model,
                                                                    Origin origin);

}  // namespace driftline

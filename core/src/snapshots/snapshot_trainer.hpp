#pragma once

#include "snapshots/growth/growth.hpp"
#include "training/trainer.hpp"

namespace driftline::snapshots {

[[nodiscard]] std::unique_ptr<training::Trainer> train_snapshots(const table::Dataset& data,
                                                                 const training::Origin& origin,
                                                                 base::Executor& executor,
                                                                 const Growth& growth = {});

}  // namespace driftline::snapshots

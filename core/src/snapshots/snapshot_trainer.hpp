#pragma once

#include "training/trainer.hpp"

namespace driftline::snapshots {

[[nodiscard]] std::unique_ptr<training::Trainer> train_snapshots(const table::Dataset& data,
                                                                 const training::Origin& origin,
                                                                 base::Executor& executor);

}  // namespace driftline::snapshots

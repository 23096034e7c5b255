#pragma once

#include "training/trainer.hpp"

namespace driftline::paths {

// Fits the models that the option `model` asks for, and blends them by their held-out forecasts.
[[nodiscard]] std::unique_ptr<training::Trainer> train_paths(table::Dataset data,
                                                             const training::Origin& origin,
                                                             base::Executor& executor);

}  // namespace driftline::paths

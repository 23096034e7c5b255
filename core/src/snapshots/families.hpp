#pragma once

#include <vector>

#include "driftline/options.hpp"
#include "snapshots/training_points.hpp"

namespace driftline {

// The untrained SDEs that the options leave to choose from, the simplest first.
[[nodiscard]] std::vector<Sde> starting_sdes(const Options& options,
                                             const TrainingPoints& population, const Frame& frame);

}  // namespace driftline

#pragma once

#include <vector>

#include "driftline/options.hpp"
#include "snapshots/data/training_points.hpp"

namespace driftline::snapshots {

// Returns the untrained SDEs that the options leave to choose from, the simplest first.
[[nodiscard]] std::vector<sde::Sde> starting_sdes(const Options& options,
                                                  const TrainingPoints& population,
                                                  const PreparedTable& prepared);

}  // namespace driftline::snapshots

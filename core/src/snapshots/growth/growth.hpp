#pragma once

#include <optional>
#include <vector>

#include "snapshots/data/training_points.hpp"
#include "snapshots/growth/growth_field.hpp"

namespace driftline::snapshots {

// Finds the rates of growth, and weighs the points so that the rest of each change between
// snapshots is motion. Returns nothing if the population does not grow. A snapshot's size says
// nothing of the population's, so learned rates are relative to the population's mean rate.
//
// Rates that the table gives override the mode. The automatic mode learns growth only where shares
// change across an empty gap. Without such a change, the learned mode lets growth and motion share
// the work by unbalanced transport.
[[nodiscard]] std::optional<GrowthField> fit_growth(const table::Members& members,
                                                    const Options& options, double time_unit,
                                                    TrainingPoints& population);

}  // namespace driftline::snapshots

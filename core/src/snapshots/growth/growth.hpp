#pragma once

#include <optional>
#include <vector>

#include "snapshots/data/training_points.hpp"
#include "snapshots/growth/growth_field.hpp"

namespace driftline::snapshots {

// What is known of how members multiply and die.
struct Growth {
  enum class Mode {
    automatic,  // Growth is learned where shares change across an empty gap, and nowhere else.
    learned,    // Without such a change, growth and motion share the work by unbalanced transport.
    none,
  };
  Mode mode = Mode::automatic;

  // If this is not empty, it has a known rate for each row of the table, and the mode is ignored.
  // A rate is births less deaths for each member and unit of the data's time.
  std::vector<double> rates;
};

// Finds the rates of growth, and weighs the points so that the rest of each change between
// snapshots is motion. Returns nothing if the population does not grow. A snapshot's size says
// nothing of the population's, so learned rates are relative to the population's mean rate.
[[nodiscard]] std::optional<GrowthField> fit_growth(const Growth& growth, double time_unit,
                                                    std::uint64_t seed, TrainingPoints& population);

}  // namespace driftline::snapshots

#pragma once

#include "sde/sde.hpp"
#include "snapshots/data/training_points.hpp"

namespace driftline::snapshots {

// Starts each coordinate at the Ornstein-Uhlenbeck process whose means and variances best fit the
// snapshots. This is the weak form for the test functions x and x^2, which needs no critic.
//
// From a drift of zero, the critics see only that the means are far apart. The slope and the noise
// then wander for most of the training, because W1 hardly depends on them until the means agree.
void start_from_moments(const TrainingPoints& population, bool sigma_given, sde::Sde& sde);

}  // namespace driftline::snapshots

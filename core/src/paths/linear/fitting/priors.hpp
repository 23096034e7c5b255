#pragma once

#include <vector>

#include "paths/linear/fitting/observations.hpp"
#include "paths/linear/fitting/spectrum.hpp"
#include "paths/linear/structure/design.hpp"

namespace driftline::paths::linear {

// Independent normal priors on the parameters. A deviation of zero fixes a parameter.
struct Priors {
  Eigen::VectorXd mean;
  Eigen::VectorXd deviation;
};

// Weak priors, centred on the sizes that these observations show: how much the paths differ, how
// much each varies, and how much it changes from one observation to the next, `gap` later.
[[nodiscard]] Priors choose_priors(const Design& design, const Periods& periods,
                                   const Observations& paths, double gap);

}  // namespace driftline::paths::linear

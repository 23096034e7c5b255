#pragma once

#include <span>
#include <vector>

#include "base/executor.hpp"
#include "paths/equation/equation.hpp"

namespace driftline::paths::equation {

// Consecutive rows of one path. The filter starts afresh on each run, as in multiple shooting, and
// a coordinate's first value in it is not scored.
struct Run {
  std::size_t first;
  std::size_t end;
};

// A parameter to differentiate in, by a finite difference of this size.
struct Probe {
  int place;
  double nudge;
};

// The Gaussian likelihood of the filter's innovations. Beyond five standard deviations its tails
// are heavy, so that a few bad rows cannot bend the equation.
struct Likelihood {
  double deviance = 0;  // This is -2 times its logarithm, less a constant.
  double count = 0;
  std::vector<double> variances;  // These are typical of each coordinate's innovations.
  Eigen::VectorXd score;          // This is the gradient of its logarithm.
  Eigen::MatrixXd information;    // This is Fisher's.
};

// The derivatives are in the probes. With `screen`, those in all the drift's coefficients come
// first, at a small part of the cost of probing them, but through the forecasts' means alone.
[[nodiscard]] Likelihood likelihood(const Equation& equation, const table::Dataset& data,
                                    std::span<const Run> runs, std::span<const Probe> probes,
                                    bool screen, base::Executor& executor);

}  // namespace driftline::paths::equation

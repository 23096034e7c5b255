#pragma once

#include <vector>

#include "paths/linear/structure/design.hpp"

namespace driftline::paths::linear {

// How a path's own scale follows its innovations: a weighted mean of their squares, in which the
// prior of 1 counts as `prior_count` and each earlier one is discounted by `discount`.
struct Volatility {
  double prior_count = 1e9;
  double discount = 1;
  double level = 1;  // This multiplies the prior.
};

// The fitted model of one series of numbers in each path: a transformed coordinate, or a factor.
struct Channel {
  Design design;
  std::vector<double> parameters;

  // The shared effects' posterior has this mean, and this matrix times its transpose as covariance.
  Eigen::VectorXd effects;
  Eigen::MatrixXd effects_root;

  Volatility volatility;
  double surprise_limit = 1e300;  // An innovation of more standard deviations than this is wild.
};

}  // namespace driftline::paths::linear

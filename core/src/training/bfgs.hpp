#pragma once

#include <Eigen/Core>
#include <functional>

namespace driftline::training {

// Returns the function's value at a point, and writes its gradient there.
using Objective = std::function<double(const Eigen::VectorXd& point, Eigen::VectorXd& gradient)>;

// Moves `point` downhill by the BFGS method with a backtracking line search, and returns the value
// there. It stops when iterations gain less than `tolerance`. The variables should be of order 1.
double minimise(const Objective& objective, Eigen::VectorXd& point, int iterations,
                double tolerance);

}  // namespace driftline::training

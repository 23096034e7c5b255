#include "training/bfgs.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::training {
namespace {

constexpr double k_longest_move = 1;        // No variable moves further in one iteration.
constexpr double k_sufficient_gain = 1e-4;  // This is the usual constant of Armijo's condition.
constexpr int k_most_backtracks = 10;
constexpr int k_small_gains_to_stop = 3;  // One small gain may only be a poor direction.

}  // namespace

double minimise(const Objective& objective, Eigen::VectorXd& point, int iterations,
                double tolerance) {
  const Eigen::Index size = point.size();
  Eigen::VectorXd gradient(size);
  Eigen::VectorXd next_gradient(size);
  double value = objective(point, gradient);
  Eigen::MatrixXd inverse_hessian = Eigen::MatrixXd::Identity(size, size);
  for (int iteration = 0, small_gains = 0; iteration < iterations; ++iteration) {
    Eigen::VectorXd move = -inverse_hessian * gradient;
    move /= std::max(1.0, move.cwiseAbs().maxCoeff() / k_longest_move);
    double next = objective(point + move, next_gradient);
    for (int tries = 0; !(next <= value + k_sufficient_gain * gradient.dot(move)); ++tries) {
      if (tries == k_most_backtracks) return value;
      // The next try is the minimum of the parabola through what is known of this line.
      const double slope = gradient.dot(move);
      const double share = -slope / (2 * (next - value - slope));
      move *= std::isfinite(share) ? std::clamp(share, 0.1, 0.5) : 0.1;
      next = objective(point + move, next_gradient);
    }
    const Eigen::VectorXd change = next_gradient - gradient;
    if (const double curvature = move.dot(change); curvature > 1e-12) {
      const Eigen::VectorXd mapped = inverse_hessian * change / curvature;
      const Eigen::VectorXd half = (1 + change.dot(mapped)) / (2 * curvature) * move - mapped;
      inverse_hessian += half * move.transpose() + move * half.transpose();
    }
    small_gains = value - next < tolerance ? small_gains + 1 : 0;
    point += move;
    value = next;
    gradient.swap(next_gradient);
    if (small_gains == k_small_gains_to_stop) break;
  }
  return value;
}

}  // namespace driftline::training

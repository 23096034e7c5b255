#pragma once

#include <Eigen/Core>
#include <array>
#include <vector>

namespace driftline::paths::linear {

// The course that all paths share, given by its values at some knots. Between them it is a
// Catmull-Rom spline. Its prior is a Gaussian process, which also carries it past the last knot.
struct Curve {
  // The prior's parts: a straight line, a random walk from knot to knot, and a cubic spline.
  static constexpr int k_parts = 3;
  using Variances = std::array<double, k_parts>;

  // Puts the knots at quantiles of these times. One knot makes a constant.
  [[nodiscard]] static Curve through(std::vector<double> times, int most_knots);

  [[nodiscard]] Eigen::Index size() const { return static_cast<Eigen::Index>(knots.size()); }

  // Writes the weight of each knot's value in the value at `time`.
  void basis(double time, Eigen::Ref<Eigen::VectorXd> weights) const;

  // The prior covariance of the knots' values under one part, with a variance of 1.
  [[nodiscard]] Eigen::MatrixXd covariance(int part) const;

  // Sets `end_slope` and `growth`, by kriging under the fitted prior with this whole covariance.
  void set_extrapolation(const Variances& variances, const Eigen::MatrixXd& prior);

  // What the knots' values leave unknown: outside the knots, and within an unusually long gap.
  [[nodiscard]] double unknown_variance(double time, const Eigen::VectorXd& values) const;

  std::vector<double> knots;
  std::vector<double> end_slope;  // The weight of each knot's value in the slope past the last.
  std::vector<double> growth;     // The variance grows by these times d, d^2 and d^3 at distance d.
};

}  // namespace driftline::paths::linear

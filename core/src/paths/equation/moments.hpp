#pragma once

#include <span>
#include <vector>

#include "paths/equation/equation.hpp"
#include "paths/equation/runge_kutta.hpp"

namespace driftline::paths::equation {

// No gap is crossed in more solver steps than this.
inline constexpr double k_most_steps = 1e5;

// What is known of a path's state, as one vector for the solver: the means, the third cumulants,
// the covariance, and then any derivatives of each mean in the drift's coefficients.
struct Moments {
  [[nodiscard]] double mean(int c) const { return y[c]; }
  [[nodiscard]] double third(int c) const { return y[d + c]; }
  [[nodiscard]] double covariance(int a, int b) const { return y[(2 + a) * d + b]; }
  [[nodiscard]] double largest_variance() const;
  [[nodiscard]] std::span<const double> sensitivities(int c) const {
    const std::size_t first = static_cast<std::size_t>(2 + d) * d;
    const std::size_t count = (y.size() - first) / d;
    return std::span(y).subspan(first + c * count, count);
  }

  int d = 0;
  std::vector<double> y;
};

// A continuous-discrete Gaussian filter. Between measurements it solves the equations of the
// moments, whose expectations of polynomials are exact for a normal state. With an affine drift it
// is the Kalman filter, and with no noise it is an ODE solver.
class MomentSolver {
 public:
  // The equation must outlive this. Sensitivities treat the filter's gains as constants.
  explicit MomentSolver(const Equation& equation, bool with_sensitivities = false);

  // Forgets the path: all that is known of it is the spread of the training data.
  void restart(Moments& moments) const;

  void step(Moments& moments, double length);
  void advance(Moments& moments, double duration);

  [[nodiscard]] double measurement_variance(const Moments& moments, int c) const;
  void measure(Moments& moments, int c, double x);

  // Writes the expected drift, and returns its expected Jacobian, row by row.
  std::span<const double> linearise(const double* mean, const double* covariance, double* drift);

 private:
  double rates(const double* y, double* out);

  const Equation& equation_;
  SparseDrift sparse_;
  int d_;
  int columns_;                   // This counts the sensitivities of each mean.
  std::vector<double> expected_;  // It has the expectation of each term.
  std::vector<double> jacobian_;
  std::vector<double> scratch_;
  RungeKutta solver_;
};

}  // namespace driftline::paths::equation

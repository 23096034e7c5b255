#pragma once

#include <span>
#include <vector>

#include "base/random.hpp"
#include "paths/equation/moments.hpp"

namespace driftline::paths::equation {

// The quantile at a normal score of the shifted log-normal with these cumulants. It is exact for a
// normal and for a log-normal value.
class Marginal {
 public:
  Marginal(double mean, double variance, double third);

  [[nodiscard]] double quantile(double score) const;

 private:
  double mean_;
  double deviation_;
  double variation_;  // This is the log-normal's coefficient of variation.
  double shape_;
};

// Simulates many states of an equation at once. They are held one coordinate after another.
class ParticleSolver {
 public:
  // The equation must outlive this. With `antithetic`, the second half of an even number of states
  // gets the first half's noise, negated, which steadies their mean.
  ParticleSolver(const Equation& equation, bool antithetic);

  [[nodiscard]] std::vector<double> draw(const Moments& moments, std::size_t count,
                                         base::Random& random);

  // Moves the states by at most one of the equation's solver steps.
  void step(std::vector<double>& states, double length, base::Random& random);

  // The states with errors of measurement. They are still in scaled units.
  [[nodiscard]] std::vector<double> measured(std::vector<double> states, base::Random& random);

 private:
  // Fills `normals_`, giving them the correlations whose lower Cholesky factor is `root`, if any.
  void draw_normals(std::size_t count, const Eigen::MatrixXd* root, base::Random& random);
  void diffuse(std::vector<double>& states, double length, base::Random& random);
  void drift(const double* states, std::size_t count, double* out);

  const Equation& equation_;
  SparseDrift sparse_;
  bool antithetic_;
  Eigen::MatrixXd noise_root_;
  std::vector<float> normals_;
  std::vector<double> terms_;
  RungeKutta solver_;
};

}  // namespace driftline::paths::equation

#pragma once

#include <Eigen/Core>
#include <vector>

#include "driftline/options.hpp"
#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::paths::equation {

// The cost of a fit grows as about the fifth power of the number of coordinates.
inline constexpr int k_most_coordinates = 8;

// Every measurement has at least this variance, so that exact data keep a finite likelihood.
inline constexpr double k_least_variance = 1e-14;

// An equation works on (value - origin) / scale. The origin is 0 wherever precision allows, since
// a polynomial that is sparse in the data's units is not sparse about their mean.
struct Axis {
  [[nodiscard]] double scaled(double value) const { return (value - origin) / scale; }
  [[nodiscard]] double unscaled(double x) const { return origin + scale * x; }
  [[nodiscard]] double zero() const { return scaled(0); }

  // The height of x above the data's zero, over that of their mean. Noise grows as a power of it.
  [[nodiscard]] double height(double x) const { return (x - zero()) / (mean - zero()); }

  // A polynomial holds its value from half the data's range beyond them, so that it cannot explode.
  [[nodiscard]] double floor() const { return lowest - (highest - lowest) / 2; }
  [[nodiscard]] double ceiling() const { return highest + (highest - lowest) / 2; }

  double origin = 0;
  double scale = 1;
  double mean = 0;  // This and the range of the training values are scaled.
  double lowest = 0;
  double highest = 0;
};

// A monomial, which is an earlier one times a variable. The first of a list is the constant 1.
struct Term {
  // The term's derivative in `variable` is `power` times the monomial `term`.
  struct Derivative {
    int variable;
    int power;
    int term;
  };

  [[nodiscard]] int degree() const { return static_cast<int>(factors.size()); }

  std::vector<int> factors;  // These are its variables, in order. The last is the one it adds.
  int parent = 0;
  std::vector<Derivative> derivatives;
};

// dX = g(X) dt + s(X) dW, measured with independent normal errors. The drift g is a polynomial, and
// in each coordinate s^2 = variance * height^(2 power). All of it is in scaled units.
struct Equation {
  // Starts with no drift and no noise.
  Equation(std::vector<Axis> axes, int degree, double time_unit);

  [[nodiscard]] static std::vector<Axis> axes_of(const table::Dataset& data);
  [[nodiscard]] static Equation load(const storage::ModelFile& file, std::size_t coordinates);
  void save(storage::ModelFile& file) const;

  [[nodiscard]] int dimension() const { return static_cast<int>(axes.size()); }
  [[nodiscard]] int term_count() const { return static_cast<int>(terms.size()); }
  [[nodiscard]] int coefficients() const { return dimension() * term_count(); }

  // These give places in `values` and `errors`. A correlation is that of two coordinates' dW, and
  // needs `other` < `c`.
  [[nodiscard]] int coefficient(int c, int term) const { return c * term_count() + term; }
  [[nodiscard]] int variance(int c) const { return coefficients() + c; }
  [[nodiscard]] int error_variance(int c) const { return variance(dimension() + c); }
  [[nodiscard]] int power(int c) const { return variance(2 * dimension() + c); }
  [[nodiscard]] int correlation(int c, int other) const {
    return variance(3 * dimension() + c * (c - 1) / 2 + other);
  }

  [[nodiscard]] int degree_of(int place) const { return terms[place % term_count()].degree(); }
  [[nodiscard]] bool nonlinear() const;
  [[nodiscard]] double largest_variance() const;      // It is 0 for an ODE.
  [[nodiscard]] double noise(int c, double x) const;  // This is s(x).
  [[nodiscard]] Eigen::MatrixXd correlations() const;

  std::vector<Axis> axes;
  std::vector<Term> terms;
  double time_unit;  // This is the data's time in one unit of the equation's.
  double step = 1;   // This is the solver's.
  std::vector<double> values;
  std::vector<double> errors;  // These are standard errors, and 0 for a value that is held fixed.
};

// The terms of a drift that are not zero, laid out for the solvers.
struct SparseDrift {
  struct Entry {
    int place;  // This is a coordinate, or a cell of the Jacobian, row by row.
    int term;
    double value;
  };

  explicit SparseDrift(const Equation& equation);

  std::vector<Entry> drift;
  std::vector<Entry> jacobian;
  int terms = 1;  // No entry needs more of the equation's terms than these.
  bool nonlinear;
};

}  // namespace driftline::paths::equation

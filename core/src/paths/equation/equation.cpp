#include "paths/equation/equation.hpp"

#include <algorithm>
#include <cmath>

#include "sde/formula.hpp"
#include "training/scaling.hpp"

namespace driftline::paths::equation {
namespace {

constexpr int k_highest_degree = 5;
constexpr double k_largest_number = 1e100;

std::vector<Term> list_terms(int dimension, int degree) {
  std::vector<Term> terms(1);
  const auto add = [&](int parent, int variable) {
    Term term{terms[parent].factors, parent};
    term.factors.push_back(variable);
    for (int v = 0; v < dimension; ++v) {
      const auto power = static_cast<int>(std::ranges::count(term.factors, v));
      if (power == 0) continue;
      std::vector<int> rest = term.factors;
      rest.erase(std::ranges::find(rest, v));
      const auto place = std::ranges::find(terms, rest, &Term::factors) - terms.begin();
      term.derivatives.push_back({v, power, static_cast<int>(place)});
    }
    terms.push_back(std::move(term));
  };
  for (int v = 0; v < dimension; ++v) add(0, v);
  for (const auto [term, v] : sde::list_monomials(dimension, degree)) add(term + 1, v);
  return terms;
}

}  // namespace

Equation::Equation(std::vector<Axis> all_axes, int degree, double unit)
    : axes(std::move(all_axes)),
      terms(list_terms(dimension(), degree)),
      time_unit(unit),
      values(correlation(dimension(), 0)),
      errors(values.size()) {}

std::vector<Axis> Equation::axes_of(const table::Dataset& data) {
  const training::Scaling scaling = training::Scaling::standardising(data);
  std::vector<Axis> axes(data.schema.coordinates.size());
  for (std::size_t c = 0; c < axes.size(); ++c) {
    Axis& axis = axes[c];
    axis = {sde::formula_origin({"", scaling.centre[c], scaling.scale[c]}), scaling.scale[c]};
    axis.mean = axis.lowest = axis.highest = axis.scaled(scaling.centre[c]);
    for (std::size_t row = 0; row < data.times.size(); ++row) {
      axis.lowest = std::fmin(axis.lowest, axis.scaled(data.row(row)[c]));
      axis.highest = std::fmax(axis.highest, axis.scaled(data.row(row)[c]));
    }
  }
  return axes;
}

void Equation::save(storage::ModelFile& file) const {
  std::vector<double> numbers;
  for (const Axis& axis : axes) {
    numbers.insert(numbers.end(), {axis.origin, axis.scale, axis.mean, axis.lowest, axis.highest});
  }
  file.set_numbers("axes", numbers);
  file.set_number("degree", terms.back().degree());
  file.set_number("time_unit", time_unit);
  file.set_number("solver_step", step);
  file.set_numbers("parameters", values);
  file.set_numbers("standard_errors", errors);
}

Equation Equation::load(const storage::ModelFile& file, std::size_t coordinates) {
  const auto require = [](bool sound) {
    if (!sound) storage::refuse_model("its equation is damaged");
  };
  require(coordinates >= 1 && coordinates <= k_most_coordinates);
  const std::vector<double> numbers = file.numbers("axes", 5 * coordinates);
  std::vector<Axis> axes;
  for (std::size_t i = 0; i < numbers.size(); i += 5) {
    axes.push_back({numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3], numbers[i + 4]});
    require(axes.back().scale > 0 && axes.back().lowest <= axes.back().highest);
  }
  Equation equation(std::move(axes), static_cast<int>(file.number("degree", 1, k_highest_degree)),
                    file.number("time_unit", 1e-300, 1e308));
  equation.step = file.number("solver_step", 1e-6, 1e6);
  equation.values = file.numbers("parameters", equation.values.size());
  equation.errors = file.numbers("standard_errors", equation.values.size());
  const std::vector<double>& values = equation.values;
  for (const double value : values) require(std::abs(value) < k_largest_number);
  for (int c = 0; c < equation.dimension(); ++c) {
    const double power = values[equation.power(c)];
    require(values[equation.variance(c)] >= 0 && values[equation.error_variance(c)] >= 0);
    require(power == 0 ||
            (power > 0 && power <= 2 && equation.axes[c].mean > equation.axes[c].zero()));
  }
  require(equation.correlations().cwiseAbs().maxCoeff() <= 1);
  return equation;
}

bool Equation::nonlinear() const {
  for (int i = 0; i < coefficients(); ++i) {
    if (values[i] != 0 && degree_of(i) > 1) return true;
  }
  return false;
}

double Equation::largest_variance() const {
  return *std::max_element(&values[variance(0)], &values[error_variance(0)]);
}

double Equation::noise(int c, double x) const {
  const double exponent = values[power(c)];
  return std::sqrt(values[variance(c)]) *
         (exponent == 0 ? 1 : std::pow(std::max(axes[c].height(x), 0.0), exponent));
}

Eigen::MatrixXd Equation::correlations() const {
  Eigen::MatrixXd matrix = Eigen::MatrixXd::Identity(dimension(), dimension());
  for (int c = 0; c < dimension(); ++c) {
    for (int other = 0; other < c; ++other) {
      matrix(c, other) = matrix(other, c) = values[correlation(c, other)];
    }
  }
  return matrix;
}

SparseDrift::SparseDrift(const Equation& equation) : nonlinear(equation.nonlinear()) {
  for (int c = 0; c < equation.dimension(); ++c) {
    for (int t = 0; t < equation.term_count(); ++t) {
      const double value = equation.values[equation.coefficient(c, t)];
      if (value == 0) continue;
      terms = std::max(terms, t + 1);
      drift.push_back({c, t, value});
      for (const auto [variable, power, lower] : equation.terms[t].derivatives) {
        jacobian.push_back({c * equation.dimension() + variable, lower, power * value});
      }
    }
  }
}

}  // namespace driftline::paths::equation

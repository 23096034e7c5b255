// An equation as text, in the data's units.

#include <algorithm>
#include <cmath>

#include "paths/equation/equation_model.hpp"
#include "sde/formula.hpp"
#include "table/dataset/results.hpp"

namespace driftline::paths::equation {
namespace {

// Gives the value as many digits as its standard error leaves meaning to.
std::string with_error(double value, double error) {
  if (!(error > 0)) return table::rounded_text(value, 4);
  const double digits = std::floor(std::log10(std::abs(value))) - std::floor(std::log10(error)) + 2;
  return table::rounded_text(value, digits > 2 ? static_cast<int>(std::min(digits, 10.0)) : 2) +
         " (standard error " + table::rounded_text(error, 2) + ")";
}

void add_line(std::string& text, const std::string& line) {
  (text += text.empty() ? "" : "\n") += line;
}

void describe_drift(const Equation& equation, const table::Schema& schema, ModelInfo& info) {
  std::vector<sde::Variable> variables;
  variables.reserve(equation.axes.size());
  for (int c = 0; const Axis& axis : equation.axes) {
    variables.push_back({schema.coordinates[c++], axis.origin, axis.scale});
  }
  for (int c = 0; c < equation.dimension(); ++c) {
    const std::string rate = "d" + schema.coordinates[c] + "/dt";
    std::string sum;
    for (int t = 0; t < equation.term_count(); ++t) {
      const int place = equation.coefficient(c, t);
      if (equation.values[place] == 0) continue;
      const std::vector<int>& factors = equation.terms[t].factors;
      double unit = equation.axes[c].scale / equation.time_unit;
      for (const int v : factors) unit /= equation.axes[v].scale;
      const std::string name = sde::term_name(factors, variables);
      sde::append_term(sum, unit * equation.values[place], name);
      info.found.push_back(
          "in " + rate + ", " + (t == 0 ? "the constant" : "the coefficient of " + name) + " is " +
          with_error(unit * equation.values[place], unit * equation.errors[place]));
    }
    add_line(info.formula, rate + " = " + (sum.empty() ? "0" : sum));
  }
}

void describe_noise(const Equation& equation, const table::Schema& schema, int c, ModelInfo& info) {
  const std::string& name = schema.coordinates[c];
  const Axis& axis = equation.axes[c];
  const auto report = [&](const std::string& what, int place) {
    info.found.push_back(what + " is " +
                         with_error(equation.values[place], equation.errors[place]));
  };
  const auto report_root = [&](const std::string& what, int place, double unit) {
    const double root = std::sqrt(equation.values[place]);
    if (root > 0) {
      info.found.push_back(what + " is " +
                           with_error(unit * root, unit * equation.errors[place] / (2 * root)));
    }
  };
  const double power = equation.values[equation.power(c)];
  const double unit = axis.scale / std::sqrt(equation.time_unit);
  const double mean = axis.unscaled(axis.mean);
  const double sigma =
      unit * std::sqrt(equation.values[equation.variance(c)]) / std::pow(mean, power);
  const std::string factor = power == 0     ? ""
                             : power == 1   ? name
                             : power == 0.5 ? "sqrt(" + name + ")"
                                            : name + "^" + table::rounded_text(power, 3);
  std::string formula;
  sde::append_term(formula, sigma, factor);
  const auto powers = std::span(equation.values).subspan(equation.power(0), equation.dimension());
  if (std::ranges::max(powers) > 0) {
    add_line(info.noise_formula, "noise of " + name + " = " + formula);
  }
  info.sigma.push_back(sigma);

  report_root("the noise of " + name + (power == 0 ? "" : " at " + table::rounded_text(mean, 4)),
              equation.variance(c), unit);
  if (equation.errors[equation.power(c)] > 0) {
    report("the power of " + name + " in its noise", equation.power(c));
  }
  for (int other = 0; other < c; ++other) {
    if (const int place = equation.correlation(c, other); equation.values[place] != 0) {
      report("the correlation of the noises of " + schema.coordinates[other] + " and " + name,
             place);
    }
  }
  report_root("the error in measuring " + name, equation.error_variance(c), axis.scale);
}

}  // namespace

void EquationModel::describe(const table::Schema& schema, ModelInfo& info) const {
  info.parameters += equation_.values.size() - std::ranges::count(equation_.values, 0.0);
  info.step = equation_.step * equation_.time_unit;
  if (schema.time_form.in_seconds()) info.found.emplace_back("in the equation, t counts seconds");
  describe_drift(equation_, schema, info);
  for (int c = 0; c < equation_.dimension(); ++c) describe_noise(equation_, schema, c, info);
}

}  // namespace driftline::paths::equation

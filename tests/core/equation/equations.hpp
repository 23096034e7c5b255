#pragma once

#include <initializer_list>
#include <tuple>

#include "paths/equation/equation.hpp"

namespace driftline::paths::equation {

using Coefficients = std::initializer_list<std::tuple<int, std::vector<int>, double>>;

// An equation in unscaled units, from each term's coordinate, factors and coefficient.
inline Equation equation_of(int dimension, Coefficients coefficients, double step) {
  Equation equation(std::vector<Axis>(dimension, {.mean = 1, .lowest = -50, .highest = 50}), 3, 1);
  equation.step = step;
  for (const auto& [c, factors, value] : coefficients) {
    const auto term = std::ranges::find(equation.terms, factors, &Term::factors);
    equation.values[equation.coefficient(c, static_cast<int>(term - equation.terms.begin()))] =
        value;
  }
  return equation;
}

}  // namespace driftline::paths::equation

#pragma once

#include <span>
#include <string>
#include <vector>

#include "sde/sde.hpp"

namespace driftline::sde {

// One of the SDE's variables, which is (the data's value - centre) / scale.
struct Variable {
  std::string name;
  double centre = 0;
  double scale = 1;
};

// Four digits of each coefficient would not pin down a polynomial of values far from zero, so a
// formula writes those as offsets from this round number. For other values it is 0.
[[nodiscard]] double formula_origin(const Variable& variable);

// Names the product of the variables at these sorted places, as in "x^2*y".
[[nodiscard]] std::string term_name(std::span<const int> factors,
                                    std::span<const Variable> variables);

// Adds a term to the text of a sum, as in " - 4*x". The constant's name is empty.
void append_term(std::string& sum, double coefficient, const std::string& name);

// Writes each coordinate's polynomial drift in the data's units, as in "12 - 4*x". `variables`
// has an entry for each of the shape's, and `time_unit` is the data's time in one of the SDE's.
[[nodiscard]] std::vector<std::string> drift_formulas(const Sde& sde,
                                                      std::span<const Variable> variables,
                                                      double time_unit);

// The matrix that takes one coordinate's weights in the polynomial layer, its bias last, to the
// coefficients of the formula's terms. Entry [i][j] is what weight i adds to term j.
[[nodiscard]] std::vector<std::vector<double>> formula_basis(const Sde& sde,
                                                             std::span<const Variable> variables);

}  // namespace driftline::sde

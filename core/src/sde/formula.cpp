#include "sde/formula.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "table/dataset/results.hpp"

namespace driftline::sde {
namespace {

// A term is the sorted list of its factors' variables. Lower degrees come first.
using Term = std::vector<int>;
struct ByDegree {
  bool operator()(const Term& a, const Term& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};
using Polynomial = std::map<Term, double, ByDegree>;

// A variable of the SDE as the formula writes it: `slope * name + intercept`.
struct Symbol {
  std::string name;
  double slope;
  double intercept;
};

Symbol symbol(const Variable& variable) {
  const auto& [name, centre, scale] = variable;
  const double origin = formula_origin(variable);
  if (origin == 0) return {name, 1 / scale, -centre / scale};
  return {
      "(" + name + (origin > 0 ? " - " : " + ") + table::rounded_text(std::abs(origin), 15) + ")",
      1 / scale, (origin - centre) / scale};
}

Polynomial multiply(const Polynomial& polynomial, int index, const Symbol& by, double factor) {
  Polynomial product;
  for (const auto& [term, coefficient] : polynomial) {
    product[term] += factor * coefficient * by.intercept;
    Term longer = term;
    longer.insert(std::ranges::upper_bound(longer, index), index);
    product[longer] += factor * coefficient * by.slope;
  }
  return product;
}

std::string write(const Polynomial& polynomial, std::span<const Variable> variables) {
  std::string text;
  for (const auto& [term, coefficient] : polynomial) {
    append_term(text, coefficient, term_name(term, variables));
  }
  return text.empty() ? "0" : text;
}

// Expands the term that each row of the polynomial layer multiplies, in the data's units.
std::vector<Polynomial> expand_terms(const Sde& sde, std::span<const Variable> variables) {
  const Polynomial one{{Term{}, 1.0}};
  std::vector<Polynomial> terms;
  terms.reserve(sde.polynomial.inputs() + 1);
  for (int v = 0; v < sde.shape.variables(); ++v) {
    terms.push_back(multiply(one, v, symbol(variables[v]), 1));
  }
  for (const auto [term, v] : sde.monomials) {
    const double factor = k_factor_scale * (term < sde.shape.variables() ? k_factor_scale : 1);
    terms.push_back(multiply(terms[term], v, symbol(variables[v]), factor));
  }
  terms.push_back(one);
  return terms;
}

}  // namespace

double formula_origin(const Variable& variable) {
  if (std::abs(variable.centre) <= 20 * variable.scale) return 0;
  const double unit = std::pow(10, std::floor(std::log10(variable.scale)));
  return std::round(variable.centre / unit) * unit;
}

std::string term_name(std::span<const int> factors, std::span<const Variable> variables) {
  std::string name;
  for (auto factor = factors.begin(); factor != factors.end();) {
    const auto power = std::ranges::count(factors, *factor);
    name.append(name.empty() ? "" : "*").append(symbol(variables[*factor]).name);
    if (power > 1) name.append("^").append(std::to_string(power));
    factor += power;
  }
  return name;
}

void append_term(std::string& sum, double coefficient, const std::string& name) {
  sum += sum.empty() ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + ");
  sum += table::rounded_text(std::abs(coefficient), 4);
  if (!name.empty()) sum.append("*").append(name);
}

std::vector<std::string> drift_formulas(const Sde& sde, std::span<const Variable> variables,
                                        double time_unit) {
  // Parts that cancel to within this share of their sizes leave only the weights' rounding.
  constexpr double k_cancelled = 1e-6;
  const std::vector<Polynomial> terms = expand_terms(sde, variables);
  const nn::Layer& layer = sde.polynomial.layers.front();
  std::vector<std::string> formulas;
  for (int k = 0; k < sde.shape.dimension; ++k) {
    Polynomial drift, sizes;
    for (std::size_t row = 0; row < terms.size(); ++row) {
      const double weight = sde.parameters.values()[layer.offset + row * layer.stride() + k];
      for (const auto& [term, coefficient] : terms[row]) {
        const double part = variables[k].scale / time_unit * weight * coefficient;
        drift[term] += part;
        sizes[term] += std::abs(part);
      }
    }
    std::erase_if(drift, [&](const auto& entry) {
      return std::abs(entry.second) <= k_cancelled * sizes[entry.first];
    });
    formulas.push_back(write(drift, variables));
  }
  return formulas;
}

std::vector<std::vector<double>> formula_basis(const Sde& sde,
                                               std::span<const Variable> variables) {
  const std::vector<Polynomial> terms = expand_terms(sde, variables);
  std::map<Term, std::size_t> places;
  for (const Polynomial& expanded : terms) places.emplace(expanded.rbegin()->first, places.size());
  std::vector basis(terms.size(), std::vector<double>(terms.size()));
  for (std::size_t row = 0; row < terms.size(); ++row) {
    for (const auto& [term, coefficient] : terms[row]) basis[row][places.at(term)] = coefficient;
  }
  return basis;
}

}  // namespace driftline::sde

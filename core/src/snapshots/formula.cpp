#include <algorithm>
#include <cmath>
#include <map>

#include "snapshots/snapshot_model.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {
namespace {

// A term is the sorted list of its factors' variables. Lower degrees come first.
using Term = std::vector<int>;
struct ByDegree {
  bool operator()(const Term& a, const Term& b) const {
    return a.size() != b.size() ? a.size() < b.size() : a < b;
  }
};
using Polynomial = std::map<Term, double, ByDegree>;

// A variable of the model, which is `gradient * name + intercept`.
struct Variable {
  std::string name;
  double grad;
  double intercept;
};

// Four digits of each coefficient would not pin down a polynomial of values far from zero, so those
// are written as offsets from a round number.
Variable variable(const std::string& name, double centre, double scale) {
  if (std::abs(centre) <= 20 * scale) return {name, 1 / scale, -centre / scale};
  const double unit = std::pow(10, std::floor(std::log10(scale)));
  const double origin = std::round(centre / unit) * unit;
  return {
      "(" + name + (origin > 0 ? " - " : " + ") + table::rounded_text(std::abs(origin), 15) + ")",
      1 / scale, (origin - centre) / scale};
}

Polynomial multiply(const Polynomial& polynomial, int index, const Variable& by, double factor) {
  Polynomial product;
  for (const auto& [term, coefficient] : polynomial) {
    product[term] += factor * coefficient * by.intercept;
    Term longer = term;
    longer.insert(std::ranges::upper_bound(longer, index), index);
    product[longer] += factor * coefficient * by.grad;
  }
  return product;
}

std::string write(const Polynomial& polynomial, const std::vector<Variable>& variables) {
  std::string text;
  for (const auto& [term, coefficient] : polynomial) {
    if (coefficient == 0) continue;
    text += text.empty() ? (coefficient < 0 ? "-" : "") : (coefficient < 0 ? " - " : " + ");
    text += table::rounded_text(std::abs(coefficient), 4);
    for (auto factor = term.begin(); factor != term.end();) {
      const auto power = std::ranges::count(term, *factor);
      text.append("*").append(variables[*factor].name);
      if (power > 1) text.append("^").append(std::to_string(power));
      factor += power;
    }
  }
  return text.empty() ? "0" : text;
}

}  // namespace

std::string SnapshotModel::formula(const table::Schema& schema) const {
  if (!sde.network.empty()) return {};
  std::vector<Variable> variables;
  variables.reserve(sde.shape.variables());
  for (const std::size_t c : normalisation.moving) {
    variables.push_back(variable(schema.coordinates[c], normalisation.scaling.centre[c],
                                 normalisation.scaling.scale[c]));
  }
  if (sde.shape.timed) {
    variables.push_back(
        variable("t", (normalisation.first_time + normalisation.last_time) / 2,
                 (normalisation.last_time - normalisation.first_time) / sde::k_span));
  }

  // The model's terms in the order of the layer's rows, each expanded in the data's units.
  const Polynomial one{{Term{}, 1.0}};
  std::vector<Polynomial> terms;
  terms.reserve(sde.polynomial.inputs() + 1);
  for (int v = 0; v < sde.shape.variables(); ++v) {
    terms.push_back(multiply(one, v, variables[v], 1));
  }
  for (const auto [term, v] : sde.monomials) {
    const double factor =
        sde::k_factor_scale * (term < sde.shape.variables() ? sde::k_factor_scale : 1);
    terms.push_back(multiply(terms[term], v, variables[v], factor));
  }
  terms.push_back(one);

  const nn::Layer& layer = sde.polynomial.layers.front();
  std::vector<Polynomial> drifts(schema.coordinates.size());
  for (int k = 0; k < normalisation.dimension(); ++k) {
    const double unit =
        normalisation.scaling.scale[normalisation.moving[k]] / normalisation.time_unit();
    for (std::size_t row = 0; row < terms.size(); ++row) {
      const double weight = sde.parameters.values()[layer.offset + row * layer.stride() + k];
      for (const auto& [term, coefficient] : terms[row]) {
        drifts[normalisation.moving[k]][term] += unit * weight * coefficient;
      }
    }
  }
  std::string text;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    text += (c > 0 ? "\nd" : "d") + schema.coordinates[c] + "/dt = " + write(drifts[c], variables);
  }
  return text;
}

}  // namespace driftline::snapshots

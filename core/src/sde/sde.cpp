#include "sde/sde.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::sde {
namespace {

constexpr std::size_t k_most_monomials = 6000;

// Stands for the logarithm of no noise: its exponential is exactly zero in single precision.
constexpr double k_silent = -200;

std::vector<Monomial> list_monomials(int variables, int degree) {
  std::vector<Monomial> terms(variables);
  for (int v = 0; v < variables; ++v) terms[v].variable = v;
  int first = 0;
  for (int power = 2; power <= degree; ++power) {
    const int end = static_cast<int>(terms.size());
    for (int term = std::exchange(first, end); term < end; ++term) {
      for (int v = terms[term].variable; v < variables; ++v) terms.push_back({term, v});
      if (terms.size() > k_most_monomials) {
        throw Error(ErrorCode::limit,
                    "a polynomial of degree " + std::to_string(degree) + " in " +
                        std::to_string(variables) +
                        " variables has more than 6,000 terms; lower degree, or set drift=network");
      }
    }
  }
  return {terms.begin() + variables, terms.end()};
}

}  // namespace

Sde::Sde(DriftShape drift_shape, double solver_step)
    : shape(std::move(drift_shape)),
      step(solver_step),
      monomials(list_monomials(shape.variables(), shape.degree)),
      lowest(shape.variables(), -k_span),
      highest(shape.variables(), k_span) {
  const int terms = shape.variables() + static_cast<int>(monomials.size());
  polynomial = parameters.add("polynomial", {terms, shape.dimension});
  if (!shape.hidden.empty()) {
    std::vector<int> sizes{shape.variables()};
    sizes.insert(sizes.end(), shape.hidden.begin(), shape.hidden.end());
    sizes.push_back(shape.dimension);
    network = parameters.add("network", sizes);
  }
  log_sigma = parameters.add("log_sigma", {0, shape.dimension}).layers.front();
}

std::size_t Sde::parameter_count() const {
  const auto dimension = static_cast<std::size_t>(shape.dimension);
  return parameters.count() - (shape.uncoupled ? dimension * (dimension - 1) : 0);
}

nn::Floats Sde::sigma() const {
  nn::Floats sigma(nn::padded(shape.dimension));
  for (int k = 0; k < shape.dimension; ++k) {
    sigma[k] = std::exp(parameters.values()[log_sigma.offset + k]);
  }
  return sigma;
}

void Sde::set_sigma(const std::vector<double>& sigma) {
  for (int k = 0; k < shape.dimension; ++k) {
    parameters.values()[log_sigma.offset + k] =
        static_cast<float>(sigma[k] > 0 ? std::log(sigma[k]) : k_silent);
  }
}

void Sde::uncouple(nn::Floats& values) const {
  if (!shape.uncoupled) return;
  const nn::Layer& layer = polynomial.layers.front();
  for (int k = 0; k < shape.dimension; ++k) {
    float* row = &values[layer.offset + k * layer.stride()];
    const float own = row[k];
    std::fill_n(row, shape.dimension, 0.F);
    row[k] = own;
  }
}

}  // namespace driftline::sde

#include "sde/sde.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "driftline/error.hpp"

namespace driftline::sde {
namespace {

constexpr std::size_t k_most_monomials = 6000;

}  // namespace

std::vector<Monomial> list_monomials(int variables, int degree) {
  std::vector<Monomial> terms(variables);
  for (int v = 0; v < variables; ++v) terms[v].variable = v;
  int first = 0;
  for (int power = 2; power <= degree; ++power) {
    const int end = static_cast<int>(terms.size());
    for (int term = std::exchange(first, end); term < end; ++term) {
      for (int v = terms[term].variable; v < variables; ++v) terms.push_back({term, v});
      if (terms.size() > k_most_monomials) {
        throw Error(
            ErrorCode::limit,
            "a polynomial of degree " + std::to_string(degree) + " in " +
                std::to_string(variables) +
                " variables has more than 6,000 terms; lower `degree`, or set drift=network");
      }
    }
  }
  return {terms.begin() + variables, terms.end()};
}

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
  diffusion = Diffusion(parameters, shape.dimension);
}

std::size_t Sde::parameter_count() const {
  const auto dimension = static_cast<std::size_t>(shape.dimension);
  if (!shape.constrained()) return parameters.count();
  return parameters.count() - dimension * (shape.degree == 0 ? dimension : dimension - 1);
}

void Sde::constrain(nn::Floats& values) const {
  if (!shape.constrained()) return;
  const nn::Layer& layer = polynomial.layers.front();
  for (int k = 0; k < shape.dimension; ++k) {
    float* row = &values[layer.offset + k * layer.stride()];
    const float own = shape.degree == 0 ? 0 : row[k];
    std::fill_n(row, shape.dimension, 0.F);
    row[k] = own;
  }
}

}  // namespace driftline::sde

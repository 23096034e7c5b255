#include "transport/unbalanced.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driftline::transport {
namespace {

// The entropy's weight, as a share of the stiffness. Each round shrinks the error by about this
// share, which sets the number of rounds.
constexpr double k_blur = 0.1;
constexpr int k_rounds = 60;

}  // namespace

std::vector<double> unbalanced_masses(const Sample& from, const Sample& to, double stiffness) {
  const std::size_t count = from.size();
  std::vector<double> kernel(to.size() * count);
  for (std::size_t j = 0; j < to.size(); ++j) {
    const std::span column(&kernel[j * count], count);
    for (std::size_t i = 0; i < count; ++i) {
      column[i] = squared_distance(from.point(i), to.point(j));
    }
    // A target's mass is fixed, so taking off its least cost changes nothing but the underflow.
    const double least = std::ranges::min(column);
    for (double& cost : column) {
      cost = std::exp(std::max((least - cost) / (k_blur * stiffness), -200.0));
    }
  }
  const double share = static_cast<double>(count) / static_cast<double>(to.size());
  std::vector<double> scalings(count, 1), masses(count);
  for (int round = 0; round < k_rounds; ++round) {
    std::vector<double> demand(count);
    for (const double* column = kernel.data(); column != kernel.data() + kernel.size();
         column += count) {
      const double scaling =
          share / std::inner_product(scalings.begin(), scalings.end(), column, 0.0);
      for (std::size_t i = 0; i < count; ++i) demand[i] += column[i] * scaling;
    }
    for (std::size_t i = 0; i < count; ++i) {
      masses[i] = scalings[i] * demand[i];
      scalings[i] = std::pow(demand[i], -1 / (1 + k_blur));
    }
  }
  return masses;
}

}  // namespace driftline::transport

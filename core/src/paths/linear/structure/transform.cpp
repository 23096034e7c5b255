#include "paths/linear/structure/transform.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace driftline::paths::linear {
namespace {

// The nine-point Gauss-Hermite rule for a standard normal, which is symmetric.
constexpr double k_central_weight = 128. / 315;
constexpr std::array<std::array<double, 2>, 4> k_nodes_and_weights{
    {{1.0232556637891326, 0.2440975028949394},
     {2.0768479786778302, 0.0499164067652179},
     {3.2054290028564703, 0.0027891413212318},
     {4.5127458633997835, 0.0000223458440077}}};

}  // namespace

double Transform::operator()(double value) const {
  if (!logarithmic) return (value - centre) / scale;
  const double x = std::max(value + shift, floor);
  return (std::log(std::min(x, knee)) + std::max(x / knee - 1, 0.0) - centre) / scale;
}

double Transform::inverse(double transformed) const {
  const double z = centre + scale * transformed;
  if (!logarithmic) return z;
  const double x = std::exp(z);
  return (x <= knee ? x : knee * (1 + z - std::log(knee))) - shift;
}

double Transform::log_slope(double value) const {
  return -std::log(scale * (logarithmic ? std::clamp(value + shift, floor, knee) : 1));
}

double Transform::mean(const Gaussian& transformed) const {
  if (!logarithmic && !binary) return inverse(transformed.mean);
  // A yes-or-no value has at most the column's own variance as noise. The rest is doubt about the
  // chance, which keeps a distant one from reaching 0 or 1.
  const double deviation = std::sqrt(std::max(transformed.variance - (binary ? 1 : 0), 0.0));
  const auto at = [&](double node) {
    const double value = inverse(transformed.mean + node * deviation);
    return binary ? std::clamp(value, 0.0, 1.0) : value;
  };
  double sum = k_central_weight * at(0);
  for (const auto& [node, weight] : k_nodes_and_weights) sum += weight * (at(-node) + at(node));
  return sum;
}

}  // namespace driftline::paths::linear

#include "paths/linear/structure/transform.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace driftline::paths::linear {
namespace {

double bent(double power, double x) { return power == 0 ? std::log(x) : 2 * std::sqrt(x); }
double slope(double power, double x) { return power == 0 ? 1 / x : 1 / std::sqrt(x); }

// The nine-point Gauss-Hermite rule for a standard normal, which is symmetric.
constexpr double k_central_weight = 128. / 315;
constexpr std::array<std::array<double, 2>, 4> k_nodes_and_weights{
    {{1.0232556637891326, 0.2440975028949394},
     {2.0768479786778302, 0.0499164067652179},
     {3.2054290028564703, 0.0027891413212318},
     {4.5127458633997835, 0.0000223458440077}}};

}  // namespace

double Transform::operator()(double value) const {
  if (power == 1) return (value - centre) / scale;
  const double x = std::max(value + shift, floor);
  const double beyond = std::max(x - knee, 0.0) * slope(power, knee);
  return (bent(power, std::min(x, knee)) + beyond - centre) / scale;
}

double Transform::inverse(double transformed) const {
  const double z = centre + scale * transformed;
  if (power == 1) return z;
  const double x = power == 0 ? std::exp(z) : z * std::max(z, 0.0) / 4;
  return (x <= knee ? x : knee + (z - bent(power, knee)) / slope(power, knee)) - shift;
}

double Transform::log_slope(double value) const {
  if (power == 1) return -std::log(scale);
  return std::log(slope(power, std::clamp(value + shift, floor, knee)) / scale);
}

double Transform::mean(const Gaussian& transformed) const {
  if (power == 1) return inverse(transformed.mean);
  const double deviation = std::sqrt(transformed.variance);
  double sum = k_central_weight * inverse(transformed.mean);
  for (const auto& [node, weight] : k_nodes_and_weights) {
    sum += weight * (inverse(transformed.mean - node * deviation) +
                     inverse(transformed.mean + node * deviation));
  }
  return sum;
}

}  // namespace driftline::paths::linear

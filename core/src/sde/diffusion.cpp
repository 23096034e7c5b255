#include "sde/diffusion.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::sde {
namespace {

// This stands for the logarithm of no noise: its exponential is exactly zero in single precision.
constexpr double k_silent = -200;

}  // namespace

Diffusion::Diffusion(nn::Parameters& parameters, int dimension)
    : log_sigma(parameters.add("log_sigma", {0, dimension}).layers.front()),
      power(dimension),
      zero(dimension) {}

bool Diffusion::constant() const {
  return std::ranges::all_of(power, [](float exponent) { return exponent == 0; });
}

nn::Floats Diffusion::sigma(const nn::Parameters& parameters) const {
  nn::Floats sigma(log_sigma.stride());
  for (int k = 0; k < log_sigma.outputs; ++k) {
    sigma[k] = std::exp(parameters.values()[log_sigma.offset + k]);
  }
  return sigma;
}

void Diffusion::set_sigma(nn::Parameters& parameters, std::span<const double> sigma) const {
  for (int k = 0; k < log_sigma.outputs; ++k) {
    parameters.values()[log_sigma.offset + k] =
        static_cast<float>(sigma[k] > 0 ? std::log(sigma[k]) : k_silent);
  }
}

Diffusion::Level Diffusion::level(int coordinate, float x) const {
  const float exponent = power[coordinate];
  if (exponent == 0) return {};
  const float height = x - zero[coordinate];
  if (height <= 0) return {0, 0};
  return {std::pow(height, exponent), exponent / height};
}

}  // namespace driftline::sde

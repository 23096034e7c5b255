#pragma once

#include <span>
#include <vector>

#include "nn/network.hpp"

namespace driftline::sde {

// The noise term s(X) dW, which is independent between coordinates. In coordinate k,
//   s(x) = sigma_k * max(x_k - zero_k, 0) ^ power_k.
// A power of 0 gives constant noise, 1/2 that of counts, and 1 that of prices. Sigma is a weight
// that an optimiser can train; the powers are fixed.
struct Diffusion {
  Diffusion() = default;

  // Adds the logarithms of sigma to `parameters`. The noise starts as a constant 1.
  Diffusion(nn::Parameters& parameters, int dimension);

  [[nodiscard]] bool constant() const;

  // Returns sigma for each coordinate, padded with zeros.
  [[nodiscard]] nn::Floats sigma(const nn::Parameters& parameters) const;
  void set_sigma(nn::Parameters& parameters, std::span<const double> sigma) const;

  // The factor of sigma in s(x), and the derivative of its logarithm in x.
  struct Level {
    float factor = 1;
    float log_slope = 0;
  };
  [[nodiscard]] Level level(int coordinate, float x) const;

  nn::Layer log_sigma;  // This layer has no inputs, so it is a bias alone.
  std::vector<float> power;
  std::vector<float> zero;  // This is where the data's 0 lies in the SDE's scaled units.
};

}  // namespace driftline::sde

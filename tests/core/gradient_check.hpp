#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "nn/network.hpp"

namespace driftline {

// Compares every weight's gradient with a central difference of `loss`.
inline void expect_gradient(nn::Parameters& parameters, const nn::Floats& gradient,
                            const std::function<double()>& loss, float nudge = 4e-3F) {
  constexpr double k_tolerance = 2e-3;
  for (const nn::Layer& layer : parameters.layers()) {
    for (int row = 0; row <= layer.inputs; ++row) {
      for (int column = 0; column < layer.outputs; ++column) {
        const std::size_t at = layer.offset + row * layer.stride() + column;
        float& weight = parameters.values()[at];
        const float original = weight;
        weight = original + nudge;
        const double above = loss();
        weight = original - nudge;
        const double below = loss();
        weight = original;
        const double expected = (above - below) / (2 * nudge);
        ASSERT_NEAR(gradient[at], expected, k_tolerance * (1 + std::abs(expected)))
            << layer.name << "[" << row << "][" << column << "]";
      }
    }
  }
}

}  // namespace driftline

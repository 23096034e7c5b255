#pragma once

#include <array>
#include <span>

#include "nn/rows.hpp"

namespace driftline::paths::jump_ode {

// Rows here are a few floats long, where a loop beats a call to memcpy.
inline float* put(float* to, std::span<const float> values) {
  for (const float value : values) *to++ = value;
  return to;
}

// Sets `to` to `from + factor * change`. The rows are padded, and any of them may be the same.
inline void advance(float* to, const float* from, float factor, const float* change,
                    std::size_t count) {
  for (std::size_t i = 0; i < count; i += nn::k_row_padding) {
    std::array<float, nn::k_row_padding> block{};
    for (int j = 0; j < nn::k_row_padding; ++j) block[j] = from[i + j] + factor * change[i + j];
    for (int j = 0; j < nn::k_row_padding; ++j) to[i + j] = block[j];
  }
}

inline void add(float* to, const float* values, int count) {
  for (int i = 0; i < count; ++i) to[i] += values[i];
}

}  // namespace driftline::paths::jump_ode

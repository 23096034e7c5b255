#pragma once

#include <cstring>

namespace driftline::nn {

// Every target has a vector of four floats. It serves loops that compilers do not vectorise well by
// themselves: running minima, and rows of a few coordinates.
using Float4 = float __attribute__((vector_size(16)));
inline constexpr int k_float4_size = 4;

inline Float4 load(const float* values) {
  Float4 four;
  std::memcpy(&four, values, sizeof four);
  return four;
}
inline void store(float* values, Float4 four) { std::memcpy(values, &four, sizeof four); }
inline Float4 lesser(Float4 a, Float4 b) { return a < b ? a : b; }
inline float total(Float4 a) { return (a[0] + a[1]) + (a[2] + a[3]); }

}  // namespace driftline::nn

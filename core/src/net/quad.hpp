#pragma once

#include <cstring>

namespace driftline {

// Four floats, the vector that every target has. For loops that compilers do not vectorise well by
// themselves: running minima, and rows of a few coordinates.
using Quad = float __attribute__((vector_size(16)));
inline constexpr int k_quad = 4;

inline Quad load(const float* values) {
  Quad quad;
  std::memcpy(&quad, values, sizeof quad);
  return quad;
}
inline void store(float* values, Quad quad) { std::memcpy(values, &quad, sizeof quad); }
inline Quad lesser(Quad a, Quad b) { return a < b ? a : b; }
inline float total(Quad a) { return (a[0] + a[1]) + (a[2] + a[3]); }

}  // namespace driftline

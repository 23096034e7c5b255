#pragma once

#include <cstring>

namespace driftline {

// Four floats, the vector that every target has. For loops that compilers do not vectorise well by
// themselves: running minima, and rows of a few coordinates.
using Lanes = float __attribute__((vector_size(16)));
inline constexpr int k_lanes = 4;

inline Lanes load(const float* values) {
  Lanes lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}
inline void store(float* values, Lanes lanes) { std::memcpy(values, &lanes, sizeof lanes); }
inline Lanes lesser(Lanes a, Lanes b) { return a < b ? a : b; }
inline float total(Lanes a) { return (a[0] + a[1]) + (a[2] + a[3]); }

}  // namespace driftline

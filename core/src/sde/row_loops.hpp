#pragma once

#include "nn/float4.hpp"
#include "nn/rows.hpp"

namespace driftline::sde {

// Calls `visit(row, k)` for each Float4 of each row, where k is its first coordinate.
template <class Visit>
void for_float4s(int count, int dimension, Visit visit) {
  for (int k = 0; k < dimension; k += nn::k_float4_size) {
    for (int row = 0; row < count; ++row) visit(row, k);
  }
}

inline float squared_distance(const float* a, const float* b, int dimension) {
  nn::Float4 squares{};
  for (int k = 0; k < dimension; k += nn::k_float4_size) {
    const nn::Float4 gap = nn::load(a + k) - nn::load(b + k);
    squares += gap * gap;
  }
  return nn::total(squares);
}

inline void copy_rows(nn::Rows from, int count, int dimension, nn::Rows to) {
  for_float4s(count, dimension,
              [=](int row, int k) { nn::store(to[row] + k, nn::load(from[row] + k)); });
}

// Adds `factor` times the first `dimension` columns, and nothing of the others.
inline void add_rows(nn::Rows from, int count, int dimension, nn::Rows to, float factor = 1) {
  const nn::Float4 lane{0, 1, 2, 3};
  for_float4s(count, dimension, [=](int row, int k) {
    const nn::Float4 part =
        lane < static_cast<float>(dimension - k) ? nn::load(from[row] + k) : nn::Float4{};
    nn::store(to[row] + k, nn::load(to[row] + k) + factor * part);
  });
}

}  // namespace driftline::sde

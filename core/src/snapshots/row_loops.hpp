#pragma once

#include "net/quad.hpp"
#include "net/rows.hpp"

namespace driftline {

// Calls `visit(row, k)` for each quad, from coordinate k on, that a row of points needs.
template <class Visit>
void for_quads(int count, int dimension, Visit visit) {
  for (int k = 0; k < dimension; k += k_quad) {
    for (int row = 0; row < count; ++row) visit(row, k);
  }
}

inline float squared_distance(const float* a, const float* b, int dimension) {
  Quad squares{};
  for (int k = 0; k < dimension; k += k_quad) {
    const Quad gap = load(a + k) - load(b + k);
    squares += gap * gap;
  }
  return total(squares);
}

inline void copy_rows(Rows from, int count, int dimension, Rows to) {
  for_quads(count, dimension, [=](int row, int k) { store(to[row] + k, load(from[row] + k)); });
}

// Adds `factor` times the first `dimension` columns, and nothing of the others.
inline void add_rows(Rows from, int count, int dimension, Rows to, float factor = 1) {
  const Quad lane{0, 1, 2, 3};
  for_quads(count, dimension, [=](int row, int k) {
    const Quad part = lane < static_cast<float>(dimension - k) ? load(from[row] + k) : Quad{};
    store(to[row] + k, load(to[row] + k) + factor * part);
  });
}

}  // namespace driftline

#pragma once

#include <cstddef>
#include <limits>
#include <vector>

#include "table/dataset/dataset.hpp"

namespace driftline::training {

// Tukey's outer fences around the central 98% of a column, and at least all but its two extremes.
// A value outside them is so far from the rest that it must not set the column's units.
struct Fences {
  double lower = -std::numeric_limits<double>::infinity();
  double upper = std::numeric_limits<double>::infinity();

  [[nodiscard]] bool excludes(double value) const { return value < lower || value > upper; }
};

// Returns the fences of each column. A short or nearly constant column gets none.
[[nodiscard]] std::vector<Fences> find_fences(const table::Dataset& data);

}  // namespace driftline::training

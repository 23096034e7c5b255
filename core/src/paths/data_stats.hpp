#pragma once

#include <cstddef>

#include "table/dataset/dataset.hpp"

namespace driftline::paths {

// What the training table looks like, before any choice is made. Times are in the data's units.
struct DataStats {
  std::size_t paths = 0;  // of those with two records or more
  std::size_t rows = 0;
  std::size_t values = 0;
  std::size_t usual_rows = 0;  // of the path that a typical row is in
  double fine_gap = 0;         // the spacing of the grid, where there is one
  double usual_gap = 0;
  double span = 0;  // of nearly every path, from its origin
  bool shared_start = false;
  double start = 0;
  bool masked = false;
  bool blank_starts = false;
};

// Throws `bad_table` if there is no change over time to learn from.
[[nodiscard]] DataStats summarise_paths(const table::Dataset& data);

}  // namespace driftline::paths

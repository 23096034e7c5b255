#pragma once

#include <algorithm>
#include <cstddef>

#include "table/dataset/dataset.hpp"

namespace driftline::paths {

// What a training table looks like, before any choice is made. Times are in the data's units.
struct DataStats {
  // Whether the paths are a few long series, whose future is wanted, rather than many subjects who
  // go through one course. A series has far more rows than there are paths to compare it with.
  [[nodiscard]] bool series() const {
    return ongoing || paths < 3 || usual_rows > std::min<std::size_t>(10 * paths, 300);
  }

  std::size_t paths = 0;  // This counts those with two records or more.
  std::size_t rows = 0;
  std::size_t values = 0;
  std::size_t usual_rows = 0;  // This is the length of the path that a typical row is in.
  double fine_gap = 0;         // This is the spacing of the grid, where there is one.
  double median_gap = 0;
  double usual_gap = 0;  // This is the mean of all but the longest tenth.
  double span = 0;       // Nearly every path lasts no longer than this.
  bool shared_start = false;
  double start = 0;
  bool masked = false;        // Some rows have only some of the coordinates.
  bool blank_starts = false;  // Paths may begin with covariates or events alone.
  // The paths are long, regular records of something that was under way before they began.
  bool ongoing = false;
};

// Throws `bad_table` if there is no change over time to learn from.
[[nodiscard]] DataStats summarise_paths(const table::Dataset& data);

}  // namespace driftline::paths

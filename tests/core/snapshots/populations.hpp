#pragma once

#include <functional>

#include "sde/sdes.hpp"
#include "snapshots/data/series.hpp"

namespace driftline::snapshots {

using sde::linear_sde;
using sde::random_points;
using sde::randomise;

// Unscaled snapshots, whose values are drawn by `value(time)`.
inline Series population_of(int dimension, const std::vector<double>& times, int count,
                            const std::function<double(double)>& value) {
  std::vector<Series::Snapshot> snapshots;
  for (const double time : times) {
    snapshots.push_back({.time = time, .rows = std::vector<std::size_t>(count)});
    for (int i = 0; i < count * dimension; ++i) snapshots.back().values.push_back(value(time));
  }
  return {dimension, 0, snapshots};
}

}  // namespace driftline::snapshots

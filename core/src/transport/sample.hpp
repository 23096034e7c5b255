#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::transport {

// Points of equal weight, one a row.
struct Sample {
  std::size_t dimension = 1;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const { return values.size() / dimension; }
  [[nodiscard]] std::span<const double> point(std::size_t index) const {
    return {values.data() + index * dimension, dimension};
  }
  [[nodiscard]] std::vector<double> coordinate(std::size_t index) const;
};

// The root of the summed variances of the coordinates.
[[nodiscard]] double spread(const Sample& sample);

// The points in a random order that depends on `seed` alone, cut to at most `count`.
[[nodiscard]] Sample subsample(const Sample& sample, std::size_t count, std::size_t seed);

}  // namespace driftline::transport

#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::transport {

// A sample is a set of points of equal weight, stored one after another.
struct Sample {
  std::size_t dimension = 1;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const { return values.size() / dimension; }
  [[nodiscard]] std::span<const double> point(std::size_t index) const {
    return {values.data() + index * dimension, dimension};
  }
  [[nodiscard]] std::vector<double> coordinate(std::size_t index) const;

  // Appends one point, or several that lie one after another.
  void add(std::span<const double> points) {
    values.insert(values.end(), points.begin(), points.end());
  }
  [[nodiscard]] Sample select(std::span<const std::size_t> indices) const;
  [[nodiscard]] Sample first_coordinates(std::size_t count) const;
};

[[nodiscard]] double squared_distance(std::span<const double> a, std::span<const double> b);

// Returns the root of the summed variances of the coordinates.
[[nodiscard]] double spread(const Sample& sample);

// Returns the points in a random order that depends on `seed` alone, cut to at most `count`.
[[nodiscard]] Sample subsample(const Sample& sample, std::size_t count, std::size_t seed);

}  // namespace driftline::transport

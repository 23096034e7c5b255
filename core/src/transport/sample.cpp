#include "transport/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace driftline::transport {

std::vector<double> Sample::coordinate(std::size_t index) const {
  std::vector<double> column(size());
  for (std::size_t i = 0; i < column.size(); ++i) column[i] = values[i * dimension + index];
  return column;
}

Sample Sample::select(std::span<const std::size_t> indices) const {
  Sample chosen{dimension, {}};
  chosen.values.reserve(indices.size() * dimension);
  for (const std::size_t index : indices) chosen.add(point(index));
  return chosen;
}

Sample Sample::first_coordinates(std::size_t count) const {
  Sample part{count, {}};
  for (std::size_t i = 0; i < size(); ++i) part.add(point(i).first(count));
  return part;
}

double squared_distance(std::span<const double> a, std::span<const double> b) {
  double squares = 0;
  for (std::size_t k = 0; k < a.size(); ++k) squares += (a[k] - b[k]) * (a[k] - b[k]);
  return squares;
}

double spread(const Sample& sample) {
  const auto count = static_cast<double>(sample.size());
  double squares = 0;
  for (std::size_t k = 0; k < sample.dimension; ++k) {
    std::vector<double> values = sample.coordinate(k);
    for (double& value : values) value -= sample.values[k];  // A constant then gives exactly 0.
    const double mean = std::reduce(values.begin(), values.end()) / count;
    for (const double value : values) squares += (value - mean) * (value - mean);
  }
  return std::sqrt(squares / count);
}

Sample subsample(const Sample& sample, std::size_t count, std::size_t seed) {
  std::vector<std::size_t> order(sample.size());
  std::iota(order.begin(), order.end(), 0);
  base::Random random(seed);
  Sample chosen{sample.dimension, {}};
  for (std::size_t i = 0; i < std::min(count, order.size()); ++i) {
    std::swap(order[i], order[i + random.below(order.size() - i)]);
    chosen.add(sample.point(order[i]));
  }
  return chosen;
}

}  // namespace driftline::transport

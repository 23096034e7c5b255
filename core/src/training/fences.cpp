#include "training/fences.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::training {
namespace {

constexpr std::size_t k_fewest_values = 8;
// A sample of this size places the fences well enough.
constexpr std::size_t k_enough_values = 4096;
constexpr double k_widths_away = 3;

// Keeps an evenly spaced sample of a stream of any length, by halving it whenever it is full.
struct Thinned {
  void add(double value) {
    if (seen++ % stride != 0) return;
    values.push_back(value);
    if (values.size() < 2 * k_enough_values) return;
    // Taking the first or second of each pair in turn keeps a regular grid from aliasing.
    for (std::size_t i = 0; i < k_enough_values; ++i) values[i] = values[2 * i + i % 2];
    values.resize(k_enough_values);
    stride = 2 * stride + 1;
  }

  std::vector<double> values;
  std::size_t seen = 0;
  std::size_t stride = 1;
};

}  // namespace

std::vector<Fences> find_fences(const table::Dataset& data) {
  std::vector<Thinned> columns(data.schema.width());
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    for (std::size_t c = 0; const double value : data.row(row)) {
      if (!std::isnan(value)) columns[c].add(value);
      ++c;
    }
  }
  std::vector<Fences> fences(columns.size());
  for (std::size_t c = 0; c < columns.size(); ++c) {
    std::vector<double>& values = columns[c].values;
    if (values.size() < k_fewest_values) continue;
    std::ranges::sort(values);
    const std::size_t trimmed = std::max<std::size_t>(1, values.size() / 100);
    const double low = values[trimmed];
    const double high = values[values.size() - 1 - trimmed];
    const double margin = k_widths_away * (high - low);
    if (margin > 0) fences[c] = {low - margin, high + margin};
  }
  return fences;
}

}  // namespace driftline::training

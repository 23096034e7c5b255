#include "training/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "training/fences.hpp"

namespace driftline::training {

Scaling Scaling::standardising(const table::Dataset& data) {
  const std::size_t width = data.schema.width();
  // Sums are taken from a column's first value, so that a large offset costs no precision.
  struct Sums {
    double first = 0, count = 0, sum = 0, squares = 0;
  };
  std::vector<Sums> columns(width);
  const std::vector<Fences> fences = find_fences(data);
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    for (std::size_t c = 0; c < width; ++c) {
      const double value = data.values[row * width + c];
      if (std::abs(value) > 1e150) {
        base::refuse_table("the table has values too large to square, past 1e150");
      }
      if (std::isnan(value) || fences[c].excludes(value)) continue;
      Sums& sums = columns[c];
      if (sums.count++ == 0) sums.first = value;
      sums.sum += value - sums.first;
      sums.squares += (value - sums.first) * (value - sums.first);
    }
  }
  Scaling scaling = identity(width);
  for (std::size_t c = 0; c < width; ++c) {
    const Sums& sums = columns[c];
    if (sums.count == 0) continue;
    const double mean = sums.sum / sums.count;
    const double variance = sums.squares / sums.count - mean * mean;
    scaling.centre[c] = sums.first + mean;
    if (variance > 0) {
      scaling.scale[c] = std::sqrt(variance);
    } else if (sums.first != 0) {
      scaling.scale[c] = std::abs(sums.first);
    }
  }
  return scaling;
}

Scaling Scaling::identity(std::size_t columns) {
  return {std::vector(columns, 0.0), std::vector(columns, 1.0)};
}

Scaling Scaling::load(const storage::ModelFile& file, std::size_t columns) {
  Scaling scaling{file.numbers("centre", columns), file.numbers("scale", columns)};
  for (const double scale : scaling.scale) {
    if (scale <= 0) storage::refuse_model("a scale is not positive");
  }
  return scaling;
}

void Scaling::save(storage::ModelFile& file) const {
  file.set_numbers("centre", centre);
  file.set_numbers("scale", scale);
}

float Scaling::apply(std::size_t column, double value) const {
  constexpr double k_largest = 1e15;  // Its square is still a float.
  return static_cast<float>(
      std::clamp((value - centre[column]) / scale[column], -k_largest, k_largest));
}

Rounding::Rounding(const Scaling& scaling) {
  for (const double scale : scaling.scale) {
    const double digits = 8 - std::floor(std::log10(scale));
    factors_.push_back(std::pow(10.0, std::clamp(digits, 0.0, 300.0)));
  }
}

}  // namespace driftline::training

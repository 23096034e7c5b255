#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::training {

// Takes each column from the data's units, in double precision, to the networks' floats.
struct Scaling {
  std::vector<double> centre;
  std::vector<double> scale;

  // Uses the mean and standard deviation of each column's values within its fences. A constant
  // column gets its magnitude as the scale.
  [[nodiscard]] static Scaling standardising(const table::Dataset& data);
  [[nodiscard]] static Scaling identity(std::size_t columns);

  [[nodiscard]] static Scaling load(const storage::ModelFile& file, std::size_t columns);
  void save(storage::ModelFile& file) const;

  // NaN stays NaN.
  [[nodiscard]] float apply(std::size_t column, double value) const;
  [[nodiscard]] double undo(std::size_t column, double scaled) const {
    return centre[column] + scale[column] * scaled;
  }
};

// Digits past a float's precision are noise, and would double the size of a written forecast.
class Rounding {
 public:
  explicit Rounding(const Scaling& scaling);

  [[nodiscard]] double operator()(std::size_t column, double value) const {
    const double shifted = value * factors_[column];
    return std::abs(shifted) < 1e15 ? std::nearbyint(shifted) / factors_[column] : value;
  }

 private:
  std::vector<double> factors_;
};

}  // namespace driftline::training

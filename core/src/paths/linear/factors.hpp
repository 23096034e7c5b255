#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

#include "table/dataset/dataset.hpp"

namespace driftline::paths::linear {

// A few factors that many coordinates share, found by probabilistic principal component analysis.
// A row of coordinates is `centre`, plus `loadings` times its factors, plus each one's own part.
struct Factors {
  static constexpr Eigen::Index k_most = 6;

  // Keeps the components that stand out from noise. A narrow or sparse table gets none.
  [[nodiscard]] static Factors of(const table::Dataset& data);

  [[nodiscard]] Eigen::Index count() const { return loadings.cols(); }

  // Takes the factors out of a row's coordinates, in place, and writes them to `scores`. These are
  // NaN if the row has no value.
  void separate(std::span<double> values, std::span<double> scores) const;

  Eigen::MatrixXd loadings;  // It has a row for each coordinate, in the data's units.
  std::vector<double> centre;
  std::vector<double> precision;  // This is the inverse variance of each coordinate's own part.
};

// The table with the factors taken out of its coordinates, and added after them as further ones.
[[nodiscard]] table::Dataset separate_factors(const table::Dataset& data, const Factors& factors);

}  // namespace driftline::paths::linear

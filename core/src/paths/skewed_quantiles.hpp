#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "paths/path_model.hpp"

namespace driftline::paths {

// Writes a mean and its quantiles at these normal scores, given only the distances from the mean
// down to the 5% and up to the 95% quantile. The shape is a shifted log-normal, so it is exact for
// normal and log-normal values, and the quantiles never cross.
inline void write_skewed_quantiles(double mean, double below, double above,
                                   std::span<const double> scores, std::span<double> cell) {
  cell[0] = mean;
  double skew = 0;
  const auto offset = [&](double score) { return std::expm1(skew * (score - skew / 2)); };
  for (std::size_t q = 0; q < scores.size(); ++q) {
    if (std::abs(scores[q]) == k_band_score) {
      cell[1 + q] = mean + (scores[q] < 0 ? -below : above);
      continue;
    }
    if (skew == 0) {
      // To first order, the skew is the logarithm of the sides' ratio over this.
      const double ratio = std::log((above + 1e-300) / (below + 1e-300));
      skew = std::clamp(ratio / (k_band_score - 1 / k_band_score), -1.2, 1.2);
      skew += std::copysign(1e-9, skew);
    }
    const bool upper = scores[q] > skew / 2;
    cell[1 + q] = mean + (upper ? above : -below) * offset(scores[q]) /
                             offset(upper ? k_band_score : -k_band_score);
  }
}

}  // namespace driftline::paths

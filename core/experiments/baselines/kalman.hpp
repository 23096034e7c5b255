#pragma once

#include <array>
#include <vector>

namespace driftline::experiments {

// Log volume, a row of bins for each day. NaN is a bin that is not seen.
using Days = std::vector<std::vector<double>>;

// Fills each NaN by a straight line between its neighbours. The ends must be known.
void interpolate(std::vector<double>& bins);

// The model of Chen, Feng and Palomar (2016): log volume is a daily level, plus an intraday
// deviation, plus the bin's effect, plus noise. The level is AR(1) from day to day and constant
// within one; the deviation is AR(1) from bin to bin.
struct VolumeKalman {
  // By EM with the Rauch-Tung-Striebel smoother. Every day must show the first and the last bin.
  [[nodiscard]] static VolumeKalman fit(const Days& days);

  // Returns the expected value of every bin given those seen before it.
  [[nodiscard]] Days predict(const Days& days) const;

  std::array<double, 2> persistence{0.8, 0.5};   // The level's comes before the deviation's.
  std::array<double, 2> innovation{0.05, 0.05};  // These are their variances.
  double noise = 0.05;
  std::vector<double> effects;
};

}  // namespace driftline::experiments

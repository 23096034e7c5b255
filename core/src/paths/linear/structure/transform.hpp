#pragma once

#include <limits>

namespace driftline::paths::linear {

struct Gaussian {
  double mean = 0;
  double variance = 0;
};

// Takes a coordinate's values to the scale that is modelled: perhaps logarithms, then standardised.
struct Transform {
  [[nodiscard]] double operator()(double value) const;
  [[nodiscard]] double inverse(double transformed) const;

  // The logarithm of the derivative, which makes likelihoods on different scales comparable.
  [[nodiscard]] double log_slope(double value) const;

  // The expected value, in the data's units, of what has this distribution once transformed.
  [[nodiscard]] double mean(const Gaussian& transformed) const;

  bool logarithmic = false;
  bool binary = false;  // The values are 0 and 1, so their mean is a chance.
  double shift = 0;     // This is added first, where the data have zeros.
  // Shifted values below `floor` count as that. Above `knee` the transform goes on straight, since
  // the data say nothing of the scale there, and exponential tails would inflate the mean.
  double floor = 0;
  double knee = std::numeric_limits<double>::max();
  double centre = 0;
  double scale = 1;
};

}  // namespace driftline::paths::linear

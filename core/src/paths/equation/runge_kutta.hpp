#pragma once

#include <algorithm>
#include <vector>

namespace driftline::paths::equation {

// The classical Runge-Kutta method of order 4, and its workspace.
class RungeKutta {
 public:
  // `rates(y, out)` writes dy/dt, and returns the fastest rate of decay in it. Where that would
  // make the step unstable, as far outside the training data, the step is taken in pieces.
  template <class Rates>
  void step(std::vector<double>& y, double length, Rates rates) {
    constexpr double k_stable = 2.4;  // The method's limit is 2.78.
    constexpr double k_most_pieces = 16;
    const double shortest = std::max(length / k_most_pieces, 1e-300);
    const std::size_t size = y.size();
    work_.resize(3 * size);
    double* const slope = work_.data();
    double* const trial = slope + size;
    double* const sum = trial + size;
    for (double left = length; left > 0;) {
      const double decay = rates(y.data(), sum);
      const double dt =
          decay * left > k_stable ? std::min(left, std::max(k_stable / decay, shortest)) : left;
      for (std::size_t i = 0; i < size; ++i) trial[i] = y[i] + dt / 2 * sum[i];
      for (const double ahead : {dt / 2, dt}) {
        rates(trial, slope);
        for (std::size_t i = 0; i < size; ++i) {
          trial[i] = y[i] + ahead * slope[i];
          sum[i] += 2 * slope[i];
        }
      }
      rates(trial, slope);
      for (std::size_t i = 0; i < size; ++i) y[i] += dt / 6 * (sum[i] + slope[i]);
      left -= dt;
    }
  }

 private:
  std::vector<double> work_;
};

}  // namespace driftline::paths::equation

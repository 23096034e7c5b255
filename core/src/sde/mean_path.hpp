#pragma once

#include <cstddef>
#include <vector>

namespace driftline::sde {

// The smoothest curve through given means at given times. It is a natural cubic spline, and goes on
// in a straight line past either end.
class MeanPath {
 public:
  MeanPath() = default;

  // `means` has a row for each of two or more increasing times.
  MeanPath(std::vector<double> times, std::vector<double> means);

  [[nodiscard]] bool empty() const { return times_.empty(); }
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] const std::vector<double>& means() const { return means_; }

  struct Point {
    double position = 0;
    double velocity = 0;
  };
  // An empty path rests at the origin.
  [[nodiscard]] Point at(double time, int coordinate) const;

 private:
  std::vector<double> times_;
  std::vector<double> means_;
  std::vector<double> velocities_;
  std::size_t dimension_ = 0;
};

}  // namespace driftline::sde

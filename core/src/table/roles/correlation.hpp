#pragma once

#include <algorithm>
#include <cmath>

namespace driftline::table {

// Pearson's correlation, summed by Welford's method so that large times lose no digits.
class Correlation {
 public:
  void add(double x, double y) {
    ++count_;
    const double dx = x - mean_x_;
    const double dy = y - mean_y_;
    mean_x_ += dx / count_;
    mean_y_ += dy / count_;
    xx_ += dx * (x - mean_x_);
    yy_ += dy * (y - mean_y_);
    xy_ += dx * (y - mean_y_);
  }

  [[nodiscard]] double value() const {
    return xx_ > 0 && yy_ > 0 ? xy_ / std::sqrt(xx_) / std::sqrt(yy_) : 0;
  }

  // Gives its distance from 0 in standard errors, by Fisher's transformation.
  [[nodiscard]] double standard_errors() const {
    return std::atanh(std::min(std::abs(value()), 0.999)) * std::sqrt(std::max(count_ - 3, 0.0));
  }

 private:
  double count_ = 0;
  double mean_x_ = 0;
  double mean_y_ = 0;
  double xx_ = 0;
  double yy_ = 0;
  double xy_ = 0;
};

}  // namespace driftline::table

#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace driftline::paths::equation {

// Minimises x'Ax - 2b'x over the x that are zero outside a subset of the variables. It uses the
// sweep operator of stepwise regression, so that a variable enters or leaves in quadratic time.
class SubsetRegression {
 public:
  // The subset starts empty.
  SubsetRegression(const Eigen::MatrixXd& a, const Eigen::VectorXd& b);

  // Moves a variable in or out. One that those in the subset already determine stays out.
  void toggle(int i);

  // Toggles one or two variables at a time for as long as that lowers the minimum plus the
  // penalties of the subset, and returns that sum. Variables past the penalties stay as they are.
  double search(std::span<const double> penalties);

  [[nodiscard]] double minimum() const { return table_(last_, last_); }
  [[nodiscard]] bool has(int i) const { return inside_[i]; }
  [[nodiscard]] double value(int i) const { return has(i) ? table_(i, last_) * scales_[i] : 0; }

  // The root of the diagonal of the subset's inverse of A.
  [[nodiscard]] double standard_error(int i) const;

 private:
  int last_;  // This row and column of the table hold b.
  Eigen::MatrixXd table_;
  std::vector<double> scales_;
  std::vector<bool> inside_;
};

}  // namespace driftline::paths::equation

#include "paths/equation/subsets.hpp"

#include <cmath>

namespace driftline::paths::equation {
namespace {

// A variable is determined by others if they leave less than this share of its information.
constexpr double k_collinear = 1e-11;

}  // namespace

SubsetRegression::SubsetRegression(const Eigen::MatrixXd& a, const Eigen::VectorXd& b)
    : last_(static_cast<int>(b.size())),
      table_(last_ + 1, last_ + 1),
      scales_(last_),
      inside_(last_) {
  table_.setZero();
  for (int j = 0; j < last_; ++j) {
    if (!(a(j, j) > 0 && std::isfinite(a(j, j) + b[j]))) continue;
    scales_[j] = 1 / std::sqrt(a(j, j));
    table_(j, last_) = table_(last_, j) = b[j] * scales_[j];
    for (int i = 0; i <= j; ++i) {
      if (scales_[i] > 0) table_(i, j) = table_(j, i) = a(i, j) * scales_[i] * scales_[j];
    }
  }
}

void SubsetRegression::toggle(int k) {
  const double pivot = table_(k, k);
  if (!has(k) && pivot < k_collinear) return;
  const Eigen::VectorXd column = table_.col(k);
  for (int j = 0; j <= last_; ++j) {
    const double share = column[j] / pivot;
    for (int i = 0; i <= last_; ++i) table_(i, j) -= share * column[i];
  }
  for (int i = 0; i <= last_; ++i) table_(i, k) = table_(k, i) = column[i] / std::abs(pivot);
  table_(k, k) = -1 / pivot;
  inside_[k] = !inside_[k];
}

double SubsetRegression::search(std::span<const double> penalties) {
  const auto count = static_cast<int>(penalties.size());
  const auto change = [&](int i, double pivot, double product) {
    if (has(i) ? pivot >= 0 : pivot < k_collinear) return HUGE_VAL;
    return (has(i) ? -penalties[i] : penalties[i]) - product * product / pivot;
  };
  for (int moves = 0; moves < 4 * count; ++moves) {
    double best = -1e-3;
    int first = -1;
    int second = -1;
    for (int i = 0; i < count; ++i) {
      const double alone = change(i, table_(i, i), table_(i, last_));
      if (alone < best) best = alone, first = i, second = -1;
      for (int j = 0; j < i && alone < HUGE_VAL; ++j) {
        const double share = table_(j, i) / table_(i, i);
        const double both = alone + change(j, table_(j, j) - share * table_(j, i),
                                           table_(j, last_) - share * table_(i, last_));
        if (both < best) best = both, first = i, second = j;
      }
    }
    if (first < 0) break;
    toggle(first);
    if (second >= 0) toggle(second);
  }
  double total = minimum();
  for (int i = 0; i < count; ++i) total += has(i) ? penalties[i] : 0;
  return total;
}

double SubsetRegression::standard_error(int i) const {
  return has(i) ? std::sqrt(-table_(i, i)) * scales_[i] : 0;
}

}  // namespace driftline::paths::equation

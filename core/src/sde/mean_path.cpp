#include "sde/mean_path.hpp"

#include <algorithm>
#include <utility>

namespace driftline::sde {
namespace {

// Returns how much a gap's slope counts at the time between it and another gap. A spline weighs it
// by 1 / gap, and so swings wildly after two nearly equal times; here the weight falls again once
// the gap is under half the other.
double weight(double gap, double other) {
  const double trusted = std::max(gap, other / 2);
  return gap / (trusted * trusted);
}

}  // namespace

MeanPath::MeanPath(std::vector<double> times, std::vector<double> means)
    : times_(std::move(times)),
      means_(std::move(means)),
      velocities_(means_.size()),
      dimension_(means_.size() / times_.size()) {
  // At each time, the sum over its gaps of weight * (2 v + v at the far end - 3 slope) is zero.
  // The system is tridiagonal, so the Thomas algorithm solves it.
  const std::size_t count = times_.size();
  std::vector<double> upper(count);
  for (std::size_t i = 0; i < count; ++i) {
    const double before = i > 0 ? times_[i] - times_[i - 1] : 0;
    const double after = i + 1 < count ? times_[i + 1] - times_[i] : 0;
    const double left = weight(before, after);
    const double right = weight(after, before);
    const double pivot = 2 * (left + right) - (i > 0 ? left * upper[i - 1] : 0);
    upper[i] = right / pivot;
    for (std::size_t at = i * dimension_; at < (i + 1) * dimension_; ++at) {
      double sum = 0;
      if (i > 0) {
        const std::size_t earlier = at - dimension_;
        sum += left * (3 * (means_[at] - means_[earlier]) / before - velocities_[earlier]);
      }
      if (i + 1 < count) sum += right * 3 * (means_[at + dimension_] - means_[at]) / after;
      velocities_[at] = sum / pivot;
    }
  }
  for (std::size_t at = means_.size() - dimension_; at-- > 0;) {
    velocities_[at] -= upper[at / dimension_] * velocities_[at + dimension_];
  }
}

MeanPath::Point MeanPath::at(double time, int coordinate) const {
  if (empty()) return {};
  const double inside = std::clamp(time, times_.front(), times_.back());
  const auto next = std::upper_bound(times_.begin(), times_.end() - 1, inside);
  const std::size_t from = (next - times_.begin() - 1) * dimension_ + coordinate;
  const std::size_t to = from + dimension_;
  const double gap = *next - *(next - 1);
  const double u = (inside - *(next - 1)) / gap;
  const double slope = (means_[to] - means_[from]) / gap;
  const double start = velocities_[from];
  const double cubic = start + velocities_[to] - 2 * slope;
  const double quadratic = slope - start - cubic;
  const double velocity = start + u * (2 * quadratic + 3 * u * cubic);
  return {
      means_[from] + gap * u * (start + u * (quadratic + u * cubic)) + (time - inside) * velocity,
      velocity};
}

}  // namespace driftline::sde

#include "snapshots/training_points.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "base/times.hpp"
#include "nn/float4.hpp"

namespace driftline::snapshots {
namespace {

// More would slow validation down and change no choice.
constexpr std::size_t k_most_held_out = 1000;

}  // namespace

TrainingPoints::TrainingPoints(const table::Dataset& data, const Normalisation& normalisation,
                               double holdout, std::uint64_t seed)
    : deviation(normalisation.dimension()),
      lowest(normalisation.dimension()),
      highest(normalisation.dimension()),
      dimension_(normalisation.dimension()),
      times_(snapshot_times(data)) {
  for (std::size_t group = 0; group < data.groups(); ++group) {
    times_[group] = normalisation.scale_time(times_[group]);
    if (group > 0 && base::same_time(times_[group], times_[group - 1], 1e-5)) {
      base::refuse_table(
          "two snapshots are at times that differ only by rounding; give them the same time");
    }
    std::vector<std::size_t> order(data.starts[group + 1] - data.starts[group]);
    std::iota(order.begin(), order.end(), data.starts[group]);
    base::Random(seed, group).shuffle(order);
    std::vector<float>& points = points_.emplace_back(order.size() * dimension_);
    for (std::size_t i = 0; i < order.size(); ++i) {
      normalisation.scale(data.row(order[i]), &points[i * dimension_]);
    }
    // Nothing forecasts the first snapshot, so all of it can train.
    const auto held = static_cast<std::size_t>(holdout * static_cast<double>(order.size()));
    held_.push_back(group == 0 ? 0 : std::min(held, k_most_held_out));
  }

  const sde::MeanPath path = mean_path();
  double count = 0;
  for (int s = 0; s < snapshots(); ++s) {
    count += static_cast<double>(size(s));
    for (std::size_t i = 0; i < size(s); ++i) {
      for (int k = 0; k < dimension_; ++k) {
        const float value = points_[s][i * dimension_ + k];
        const double offset = value - path.means()[s * dimension_ + k];
        deviation[k] += offset * offset;
        lowest[k] = std::min(lowest[k], value);
        highest[k] = std::max(highest[k], value);
      }
    }
  }
  for (double& squares : deviation) squares = std::sqrt(squares / count);
}

double TrainingPoints::longest_run(double cap) const {
  const int gaps = max_lag();
  std::vector<double> capped = times_;
  double longest = 0;
  double lost = 0;
  for (int s = 1; s < snapshots(); ++s) {
    lost += std::max(0.0, time(s) - time(s - 1) - cap);
    capped[s] -= lost;
    if (s >= gaps) longest = std::max(longest, capped[s] - capped[s - gaps]);
  }
  return longest;
}

std::size_t TrainingPoints::size(int snapshot) const {
  return points_[snapshot].size() / dimension_ - (released_ ? 0 : held_[snapshot]);
}

void TrainingPoints::draw(int snapshot, int count, const sde::MeanPath& origin,
                          base::Random& random, nn::Rows out) const {
  // The points are in random order, so a walk in strides that visits them all is a fair draw.
  const std::size_t total = size(snapshot);
  std::size_t stride = 1 + random.below(total);
  while (std::gcd(stride, total) != 1) ++stride;
  std::size_t at = random.below(total);
  for (int row = 0; row < count; ++row) {
    nn::store(out[row] + (dimension_ - 1) / nn::k_float4_size * nn::k_float4_size, nn::Float4{});
    std::copy_n(&points_[snapshot][at * dimension_], dimension_, out[row]);
    at = (at + stride) % total;
  }
  if (origin.empty()) return;
  for (int k = 0; k < dimension_; ++k) {
    const auto centre = static_cast<float>(origin.at(times_[snapshot], k).position);
    for (int row = 0; row < count; ++row) out[row][k] -= centre;
  }
}

transport::Sample TrainingPoints::held_out(int snapshot) const {
  const std::vector<float>& points = points_[snapshot];
  return {static_cast<std::size_t>(dimension_),
          {points.end() - static_cast<std::ptrdiff_t>(held_[snapshot] * dimension_), points.end()}};
}

transport::Sample TrainingPoints::head(int snapshot, std::size_t count) const {
  const std::vector<float>& points = points_[snapshot];
  const auto values = static_cast<std::ptrdiff_t>(std::min(count * dimension_, points.size()));
  return {static_cast<std::size_t>(dimension_), {points.begin(), points.begin() + values}};
}

sde::MeanPath TrainingPoints::mean_path() const {
  std::vector<double> means(times_.size() * dimension_);
  for (int s = 0; s < snapshots(); ++s) {
    const double share = 1 / static_cast<double>(size(s));
    for (std::size_t i = 0; i < size(s); ++i) {
      for (int k = 0; k < dimension_; ++k) {
        means[s * dimension_ + k] += share * points_[s][i * dimension_ + k];
      }
    }
  }
  return {times_, means};
}

}  // namespace driftline::snapshots

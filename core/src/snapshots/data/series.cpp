#include "snapshots/data/series.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/float4.hpp"

namespace driftline::snapshots {
namespace {

// No weight is less than this share of the largest, which bounds the work of drawing by rejection.
constexpr double k_least_weight = 1e-3;

}  // namespace

Series::Series(int dimension, int covariates, std::vector<Snapshot> snapshots)
    : dimension_(dimension), width_(dimension + covariates), snapshots_(std::move(snapshots)) {}

float Series::weight(int snapshot, Role role, std::size_t index) const {
  const std::vector<float>& weights = snapshots_[snapshot].weights[static_cast<int>(role)];
  return weights.empty() ? 1 : weights[index];
}

void Series::weigh(int snapshot, Role role, const std::vector<double>& log_weights) {
  const double largest = std::ranges::max(log_weights);
  std::vector<float>& weights = snapshots_[snapshot].weights[static_cast<int>(role)];
  weights.resize(log_weights.size());
  std::ranges::transform(log_weights, weights.begin(), [&](double log_weight) {
    return static_cast<float>(std::max(k_least_weight, std::exp(log_weight - largest)));
  });
  weighted_ = true;
}

double Series::longest_run(double cap) const {
  const int gaps = max_lag();
  std::vector<double> capped{0};
  double longest = 0;
  for (int s = 1; s < snapshots(); ++s) {
    capped.push_back(capped.back() + std::min(time(s) - time(s - 1), cap));
    if (s >= gaps) longest = std::max(longest, capped[s] - capped[s - gaps]);
  }
  return longest;
}

void Series::draw(int snapshot, Role role, int count, const sde::MeanPath& origin,
                  base::Random& random, nn::Rows out, nn::Rows covariates) const {
  // The points are in random order, so a walk in strides that visits them all is a fair draw.
  const std::size_t total = size(snapshot);
  std::size_t stride = 1 + random.below(total);
  while (std::gcd(stride, total) != 1) ++stride;
  std::size_t at = random.below(total);
  for (int row = 0; row < count; at = (at + stride) % total) {
    if (weighted_ && random.uniform() >= weight(snapshot, role, at)) continue;
    nn::store(out[row] + (dimension_ - 1) / nn::k_float4_size * nn::k_float4_size, nn::Float4{});
    const float* values = point(snapshot, at);
    std::copy_n(values, dimension_, out[row]);
    if (covariates.data != nullptr) {
      std::copy(values + dimension_, values + width_, covariates[row]);
    }
    ++row;
  }
  if (origin.empty()) return;
  for (int k = 0; k < dimension_; ++k) {
    const auto centre = static_cast<float>(origin.at(time(snapshot), k).position);
    for (int row = 0; row < count; ++row) out[row][k] -= centre;
  }
}

transport::Sample Series::sample(int snapshot, std::size_t first, std::size_t count) const {
  transport::Sample sample{static_cast<std::size_t>(dimension_), {}};
  for (std::size_t i = first; i < std::min(first + count, rows(snapshot).size()); ++i) {
    sample.values.insert(sample.values.end(), point(snapshot, i), point(snapshot, i) + dimension_);
  }
  return sample;
}

std::vector<double> Series::mean(int snapshot, Role role) const {
  std::vector<double> mean(dimension_);
  double total = 0;
  for (std::size_t i = 0; i < size(snapshot); ++i) {
    const double share = weight(snapshot, role, i);
    total += share;
    for (int k = 0; k < dimension_; ++k) mean[k] += share * point(snapshot, i)[k];
  }
  for (double& sum : mean) sum /= total;
  return mean;
}

}  // namespace driftline::snapshots

#include "transport/distances.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "transport/simplex.hpp"

namespace driftline::transport {
namespace {

constexpr std::size_t k_energy_points = 5000;
constexpr int k_score_roots = 2;

// Measures the distances from any point to all points of one sample. It holds them one coordinate
// after another, so that the loops vectorise in any dimension.
class Targets {
 public:
  explicit Targets(const Sample& sample) : distances_(sample.size()) {
    for (std::size_t k = 0; k < sample.dimension; ++k) coordinates_.push_back(sample.coordinate(k));
  }

  // Returns the distances, with `roots` more square roots taken of each.
  std::span<const double> distances_from(std::span<const double> point, int roots = 0) {
    std::ranges::fill(distances_, 0.0);
    for (std::size_t k = 0; k < point.size(); ++k) {
      const double origin = point[k];
      const double* values = coordinates_[k].data();
      for (std::size_t j = 0; j < distances_.size(); ++j) {
        distances_[j] += (values[j] - origin) * (values[j] - origin);
      }
    }
    for (double& distance : distances_) distance = std::sqrt(distance);
    for (; roots > 0; --roots) {
      for (double& distance : distances_) distance = std::sqrt(distance);
    }
    return distances_;
  }

 private:
  std::vector<std::vector<double>> coordinates_;
  std::vector<double> distances_;
};

double distance(std::span<const double> a, std::span<const double> b) {
  return std::sqrt(squared_distance(a, b));
}

double exact_wasserstein(const Sample& a, const Sample& b) {
  // The plan is chosen on single-precision costs, in a unit that keeps them in range, and then
  // priced in double precision.
  const double unit = spread(a) + spread(b) + distance(a.point(0), b.point(0));
  if (unit == 0 || !std::isfinite(unit)) return unit;
  std::vector<float> costs(a.size() * b.size());
  Targets targets(b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::ranges::transform(
        targets.distances_from(a.point(i)), &costs[i * b.size()],
        [scale = 1 / unit](double cost) { return static_cast<float>(cost * scale); });
  }
  double total = 0;
  for (const auto& [from, to, mass] :
       cheapest_plan(costs, static_cast<int>(a.size()), static_cast<int>(b.size()))) {
    total += mass * distance(a.point(from), b.point(to));
  }
  return total;
}

// Returns the mean distance from each point of `a` to the points of `b`.
std::vector<double> mean_distances(const Sample& a, const Sample& b, int roots) {
  Targets targets(b);
  std::vector<double> means(a.size());
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto distances = targets.distances_from(a.point(i), roots);
    means[i] = std::reduce(distances.begin(), distances.end()) / static_cast<double>(b.size());
  }
  return means;
}

double mean_distance(const Sample& a, const Sample& b, int roots = 0) {
  const std::vector<double> means = mean_distances(a, b, roots);
  return std::reduce(means.begin(), means.end()) / static_cast<double>(a.size());
}

}  // namespace

Distance wasserstein(const Sample& a, const Sample& b, std::size_t exact_pairs) {
  if (a.dimension == 1) return {wasserstein(a.values, b.values)};
  if (a.size() < b.size()) return wasserstein(b, a, exact_pairs);
  const bool exact = a.size() <= exact_pairs / b.size();
  // Whole samples are shuffled too: the simplex takes up to twice as long on sorted points.
  const Sample fewer =
      subsample(b, exact ? b.size() : static_cast<std::size_t>(std::sqrt(exact_pairs)), 1);
  return {exact_wasserstein(subsample(a, exact_pairs / fewer.size(), 2), fewer), !exact};
}

double wasserstein(std::vector<double> a, std::vector<double> b) {
  std::ranges::sort(a);
  std::ranges::sort(b);
  // Mass is counted in whole units: each point of one sample holds as many as the other has points.
  double total = 0;
  for (std::size_t i = 0, j = 0, a_left = b.size(), b_left = a.size(); i < a.size();) {
    const std::size_t mass = std::min(a_left, b_left);
    total += static_cast<double>(mass) * std::abs(a[i] - b[j]);
    a_left -= mass;
    b_left -= mass;
    if (a_left == 0) ++i, a_left = b.size();
    if (b_left == 0) ++j, b_left = a.size();
  }
  return total / static_cast<double>(a.size()) / static_cast<double>(b.size());
}

double energy_distance(const Sample& a, const Sample& b) {
  if (std::max(a.size(), b.size()) > k_energy_points) {
    return energy_distance(subsample(a, k_energy_points, 1), subsample(b, k_energy_points, 2));
  }
  return std::max(0.0, 2 * mean_distance(a, b) - mean_distance(a, a) - mean_distance(b, b));
}

std::vector<double> energy_scores(const Sample& forecast, const Sample& observed) {
  const auto count = static_cast<double>(forecast.size());
  const double width =
      mean_distance(forecast, forecast, k_score_roots) * count / std::max(count - 1, 1.0);
  std::vector<double> scores = mean_distances(observed, forecast, k_score_roots);
  for (double& score : scores) score -= width / 2;
  return scores;
}

}  // namespace driftline::transport

#include "transport/islands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/random.hpp"

namespace driftline::transport {
namespace {

// A valley holds at most this share of the points of the lower peak beside it. Two equal normal
// clusters have such a valley once they are a little over 5 standard deviations apart.
constexpr double k_deepest_share = 0.08;

// A valley is also this wide, as a share of the distance between the slopes on either side. A thin
// bridge of members in transit has deep dips by chance, but only narrow ones.
constexpr double k_least_width = 0.3;

// The peak must also exceed the valley by this many standard errors. An island that is alone in
// empty space therefore needs about a dozen points.
constexpr double k_clear_valley = 3.3;

constexpr int k_bins = 64;
constexpr int k_most_islands = 32;

// Oblique directions come from this many runs of 2-means, on this many points.
constexpr int k_two_means_runs = 6;
constexpr int k_two_means_rounds = 4;
constexpr std::size_t k_two_means_points = 300;

struct Valley {
  double clarity = 0;  // This is in standard errors; 0 means that there is no valley.
  double place = 0;
};

Valley deepest_valley(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  const double bin = (high - low) / k_bins;
  if (!std::isnormal(bin)) return {};
  std::array<double, k_bins + 1> below{};
  for (const double value : values) {
    ++below[1 + std::min(static_cast<int>((value - low) / bin), k_bins - 1)];
  }
  std::partial_sum(below.begin(), below.end(), below.begin());
  Valley best;
  for (const int window : {2, 3, 4, 6, 8, 11, 15, 20}) {
    const auto within = [&](int first) { return below[first + window] - below[first]; };
    for (int at = window; at + 2 * window <= k_bins; ++at) {
      double left = 0, right = 0;
      for (int other = 0; other + window <= at; ++other) left = std::max(left, within(other));
      for (int other = at + window; other + window <= k_bins; ++other) {
        right = std::max(right, within(other));
      }
      const double peak = std::min(left, right);
      const double clarity = (peak - within(at)) / std::sqrt(peak + within(at));
      if (within(at) > k_deepest_share * peak ||
          !(clarity > std::max(best.clarity, k_clear_valley))) {
        continue;
      }
      int left_slope = at, right_slope = at;
      while (within(left_slope) < peak / 2) --left_slope;
      while (within(right_slope) < peak / 2) ++right_slope;
      if (window >= k_least_width * (right_slope - left_slope)) {
        best = {clarity, low + (at + window / 2.0) * bin};
      }
    }
  }
  return best;
}

// A gene that is often not detected has a spike at zero, and a gap above it that divides no types.
bool has_spike(const std::vector<double>& values) {
  const auto [low, high] = std::ranges::minmax(values);
  const auto ties = std::max(std::ranges::count(values, low), std::ranges::count(values, high));
  return ties > 3;
}

double dot(std::span<const double> a, std::span<const double> b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

// Returns the direction between the two centres that Lloyd's algorithm finds from a random start.
std::vector<double> two_means_direction(const Sample& sample, base::Random& random) {
  std::array<std::vector<double>, 2> centres;
  for (std::vector<double>& centre : centres) {
    const auto point = sample.point(random.below(sample.size()));
    centre.assign(point.begin(), point.end());
  }
  std::vector<double> direction(sample.dimension);
  for (int round = 0;; ++round) {
    std::ranges::transform(centres[1], centres[0], direction.begin(), std::minus());
    if (round == k_two_means_rounds) return direction;
    const double middle = (dot(direction, centres[0]) + dot(direction, centres[1])) / 2;
    std::array<double, 2> counts{};
    for (std::size_t i = 0; i < sample.size(); ++i) {
      const int side = dot(direction, sample.point(i)) > middle ? 1 : 0;
      const double share = 1 / ++counts[side];
      for (std::size_t k = 0; k < sample.dimension; ++k) {
        centres[side][k] += share * (sample.point(i)[k] - centres[side][k]);
      }
    }
  }
}

// Returns whether each point lies beyond the clearest valley, or nothing if there is none.
std::vector<bool> cut(const Sample& sample) {
  Valley best;
  std::vector<bool> beyond;
  const auto consider = [&](const std::vector<double>& values) {
    if (has_spike(values)) return;
    const Valley valley = deepest_valley(values);
    if (valley.clarity <= best.clarity) return;
    best = valley;
    beyond.resize(values.size());
    for (std::size_t i = 0; i < values.size(); ++i) beyond[i] = values[i] > valley.place;
  };
  for (std::size_t k = 0; k < sample.dimension; ++k) consider(sample.coordinate(k));
  const Sample few = subsample(sample, k_two_means_points, 0);
  base::Random random(0);
  for (int run = 0; run < k_two_means_runs && sample.dimension > 1; ++run) {
    const std::vector<double> direction = two_means_direction(few, random);
    std::vector<double> values(sample.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = dot(direction, sample.point(i));
    consider(values);
  }
  return beyond;
}

}  // namespace

Islands find_islands(const Sample& sample) {
  Islands islands{1, std::vector<int>(sample.size())};
  for (int island = 0; island < islands.count && islands.count < k_most_islands;) {
    std::vector<std::size_t> members;
    for (std::size_t i = 0; i < sample.size(); ++i) {
      if (islands.of_point[i] == island) members.push_back(i);
    }
    const std::vector<bool> beyond = cut(sample.select(members));
    if (beyond.empty()) {
      ++island;
      continue;
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (beyond[i]) islands.of_point[members[i]] = islands.count;
    }
    ++islands.count;
  }
  return islands;
}

}  // namespace driftline::transport

#include "scoring/snapshot_scores.hpp"

#include <cmath>

#include "driftline/error.hpp"

namespace driftline {

SnapshotScore score_snapshot(double time, const Sample& forecast, const Sample& observed,
                             const Sample& start, std::span<const Sample> perfect) {
  SnapshotScore score{.time = time, .count = observed.size(), .floor_from_halves = perfect.empty()};
  const auto w1 = [&](const Sample& a, const Sample& b) {
    const Distance distance = wasserstein(a, b);
    score.estimated |= distance.estimated;
    return distance.value;
  };
  score.w1 = w1(forecast, observed);
  score.unmoved = w1(start, observed);
  for (const Sample& sample : perfect) {
    score.floor += w1(sample, observed) / static_cast<double>(perfect.size());
  }
  if (perfect.empty() && observed.size() > 1) {
    Sample first = subsample(observed, observed.size(), 0);
    const std::size_t half = observed.size() / 2 * observed.dimension;
    const Sample second{
        observed.dimension,
        {first.values.begin() + static_cast<std::ptrdiff_t>(half), first.values.end()}};
    first.values.resize(half);
    score.floor = w1(first, second);
  }
  score.energy = energy_distance(forecast, observed);
  if (const double width = spread(observed); width > 0) score.spread = spread(forecast) / width;
  for (std::size_t k = 0; k < observed.dimension; ++k) {
    score.w1_by_coordinate.push_back(wasserstein(forecast.coordinate(k), observed.coordinate(k)));
  }
  if (!std::isfinite(score.w1 + score.unmoved + score.floor + score.energy + score.spread)) {
    throw Error(ErrorCode::bad_table, "the table has values too large to square, past 1e150");
  }
  return score;
}

}  // namespace driftline

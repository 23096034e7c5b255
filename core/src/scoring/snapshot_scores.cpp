#include "scoring/snapshot_scores.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "transport/distances.hpp"

namespace driftline::scoring {
namespace {

// Random splits are averaged until they have cost this many pairs of points, or there are this
// many.
constexpr std::size_t k_floor_pairs = 100'000;
constexpr std::size_t k_most_splits = 32;

// Returns the mean W1 between two disjoint random parts of the sample, of `size` points each.
double split_distance(const transport::Sample& sample, std::size_t size) {
  const std::size_t cost = sample.dimension == 1 ? size : size * size;
  const std::size_t splits = std::clamp<std::size_t>(k_floor_pairs / cost, 1, k_most_splits);
  double sum = 0;
  for (std::size_t split = 0; split < splits; ++split) {
    transport::Sample first = transport::subsample(sample, 2 * size, split);
    const auto half = static_cast<std::ptrdiff_t>(size * sample.dimension);
    const transport::Sample second{sample.dimension,
                                   {first.values.begin() + half, first.values.end()}};
    first.values.resize(half);
    sum += transport::wasserstein(first, second).value;
  }
  return sum / static_cast<double>(splits);
}

// W1 between two samples of one distribution falls as a power of their size, at most the square
// root. Halves and eighths of the snapshot give that power, which leads on to the full sizes.
double estimated_floor(const transport::Sample& observed, std::size_t forecast_size) {
  if (observed.size() < 2) return 0;
  // Past this size, W1 in several dimensions is itself taken on subsamples.
  const double most = observed.dimension == 1 ? INFINITY : std::sqrt(transport::k_exact_pairs);
  const auto half =
      static_cast<std::size_t>(std::min(static_cast<double>(observed.size()), most) / 2);
  const std::size_t eighth = std::max<std::size_t>(half / 4, 1);
  const double of_halves = split_distance(observed, half);
  if (of_halves == 0 || eighth == half) return of_halves;
  const double measured = std::log(split_distance(observed, eighth) / of_halves) /
                          std::log(static_cast<double>(half) / static_cast<double>(eighth));
  const double power = observed.dimension == 1 ? 0.5 : std::clamp(measured, 0.0, 0.5);
  const double harmonic_size =
      2 / (1 / static_cast<double>(observed.size()) + 1 / static_cast<double>(forecast_size));
  return of_halves * std::pow(static_cast<double>(half) / std::min(harmonic_size, most), power);
}

}  // namespace

SnapshotScore score_snapshot(double time, const transport::Sample& forecast,
                             const transport::Sample& observed, const transport::Sample& start,
                             std::span<const transport::Sample> perfect, base::Executor& executor) {
  std::vector<std::pair<const transport::Sample*, const transport::Sample*>> pairs{
      {&forecast, &observed}, {&start, &observed}};
  const std::size_t first_floor = pairs.size();
  for (const transport::Sample& sample : perfect) pairs.emplace_back(&sample, &observed);

  SnapshotScore score{.time = time, .count = observed.size(), .floor_from_halves = perfect.empty()};
  std::vector<transport::Distance> w1(pairs.size());
  executor.run(static_cast<int>(pairs.size()) + 1, [&](std::size_t task, int) {
    if (task < pairs.size()) {
      w1[task] = transport::wasserstein(*pairs[task].first, *pairs[task].second);
      return;
    }
    if (perfect.empty()) score.floor = estimated_floor(observed, forecast.size());
    score.energy = transport::energy_distance(forecast, observed);
    for (std::size_t k = 0; k < observed.dimension; ++k) {
      score.w1_by_coordinate.push_back(
          transport::wasserstein(forecast.coordinate(k), observed.coordinate(k)));
    }
  });
  score.w1 = w1[0].value;
  score.unmoved = w1[1].value;
  const std::span floors = std::span(w1).subspan(first_floor);
  for (const transport::Distance& floor : floors) {
    score.floor += floor.value / static_cast<double>(floors.size());
  }
  score.estimated = std::ranges::any_of(w1, &transport::Distance::estimated);
  if (const double width = transport::spread(observed); width > 0) {
    score.spread = transport::spread(forecast) / width;
  }
  if (!std::isfinite(score.w1 + score.unmoved + score.floor + score.energy + score.spread)) {
    base::refuse_table("the table has values too large to square, past 1e150");
  }
  return score;
}

}  // namespace driftline::scoring

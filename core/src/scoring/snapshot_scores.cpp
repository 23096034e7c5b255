#include "scoring/snapshot_scores.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/messages.hpp"
#include "transport/distances.hpp"

namespace driftline::scoring {
namespace {

std::pair<transport::Sample, transport::Sample> random_halves(const transport::Sample& sample) {
  transport::Sample first = transport::subsample(sample, sample.size(), 0);
  const auto half = static_cast<std::ptrdiff_t>(sample.size() / 2 * sample.dimension);
  transport::Sample second{sample.dimension, {first.values.begin() + half, first.values.end()}};
  first.values.resize(half);
  return {std::move(first), std::move(second)};
}

}  // namespace

SnapshotScore score_snapshot(double time, const transport::Sample& forecast,
                             const transport::Sample& observed, const transport::Sample& start,
                             std::span<const transport::Sample> perfect, base::Executor& executor) {
  std::vector<std::pair<const transport::Sample*, const transport::Sample*>> pairs{
      {&forecast, &observed}, {&start, &observed}};
  const std::size_t first_floor = pairs.size();
  for (const transport::Sample& sample : perfect) pairs.emplace_back(&sample, &observed);
  std::pair<transport::Sample, transport::Sample> halves;
  if (perfect.empty() && observed.size() > 1) {
    halves = random_halves(observed);
    pairs.emplace_back(&halves.first, &halves.second);
  }

  SnapshotScore score{.time = time, .count = observed.size(), .floor_from_halves = perfect.empty()};
  std::vector<transport::Distance> w1(pairs.size());
  executor.run(static_cast<int>(pairs.size()) + 1, [&](std::size_t task, int) {
    if (task < pairs.size()) {
      w1[task] = transport::wasserstein(*pairs[task].first, *pairs[task].second);
      return;
    }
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
  if (const double width = transport::spread(observed); width > 0)
    score.spread = transport::spread(forecast) / width;
  if (!std::isfinite(score.w1 + score.unmoved + score.floor + score.energy + score.spread)) {
    base::refuse_table("the table has values too large to square, past 1e150");
  }
  return score;
}

}  // namespace driftline::scoring

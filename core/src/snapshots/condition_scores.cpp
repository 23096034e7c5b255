#include "snapshots/condition_scores.hpp"

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "snapshots/data/conditions.hpp"

namespace driftline::snapshots {

SnapshotScore mean_score(std::span<const SnapshotScore> scores) {
  SnapshotScore mean{.time = scores.front().time,
                     .floor_from_halves = scores.front().floor_from_halves};
  mean.w1_by_coordinate.resize(scores.front().w1_by_coordinate.size());
  for (const SnapshotScore& score : scores) mean.count += score.count;
  for (const SnapshotScore& score : scores) {
    const double share = static_cast<double>(score.count) / static_cast<double>(mean.count);
    for (const auto field : {&SnapshotScore::w1, &SnapshotScore::floor, &SnapshotScore::unmoved,
                             &SnapshotScore::energy, &SnapshotScore::spread}) {
      mean.*field += share * score.*field;
    }
    for (std::size_t c = 0; c < mean.w1_by_coordinate.size(); ++c) {
      mean.w1_by_coordinate[c] += share * score.w1_by_coordinate[c];
    }
    mean.estimated |= score.estimated;
    if (!score.condition.empty()) mean.by_condition.push_back(score);
  }
  return mean;
}

SnapshotScore score_conditions(double time, const transport::Sample& forecast,
                               const transport::Sample& observed, const transport::Sample& start,
                               const table::Schema& schema, base::Executor& executor) {
  const std::size_t coordinates = schema.coordinates.size();
  transport::Sample all = forecast;
  all.add(observed.values);
  all.add(start.values);
  std::vector<SnapshotScore> scores;
  for (const std::vector<std::size_t>& condition :
       split_by_condition(all.values, all.dimension, coordinates, 3)) {
    std::array<transport::Sample, 3> parts;
    parts.fill({coordinates, {}});
    for (const std::size_t i : condition) {
      const int part =
          (i >= forecast.size() ? 1 : 0) + (i >= forecast.size() + observed.size() ? 1 : 0);
      parts[part].add(all.point(i).first(coordinates));
    }
    if (std::ranges::count(parts, 0U, &transport::Sample::size) > 0) continue;
    scores.push_back(scoring::score_snapshot(time, parts[0], parts[1], parts[2], {}, executor));
    scores.back().condition = condition_name(all.select(condition), schema);
  }
  if (scores.empty()) {
    base::refuse_table(
        "a snapshot cannot be scored, since it shares no condition with the one that it is "
        "forecast from");
  }
  return mean_score(scores);
}

}  // namespace driftline::snapshots

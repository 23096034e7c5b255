#include "experiments/baselines/clouds.hpp"

#include <algorithm>

#include "scoring/snapshot_scores.hpp"
#include "table/dataset/results.hpp"

namespace driftline::experiments {

std::vector<Cloud> clouds_of(const Table& table) {
  std::vector<Cloud> clouds;
  for (const double time : table::increasing(table.columns.front().cells)) {
    clouds.push_back({time, points_of(cloud_at(table, time))});
  }
  return clouds;
}

Table cloud_at(const Table& table, double time) {
  return times_where(table, [&](double own) { return own == time; });
}

transport::Sample points_of(const Table& table) {
  transport::Sample sample{table.columns.size() - 1, {}};
  for (std::size_t row = 0; row < table.columns.front().cells.size(); ++row) {
    for (std::size_t c = 1; c < table.columns.size(); ++c) {
      sample.values.push_back(table.columns[c].cells[row]);
    }
  }
  return sample;
}

void draw_points(const transport::Sample& points, int count, base::Random& random, nn::Rows to) {
  for (int i = 0; i < count; ++i) {
    std::ranges::copy(points.point(random.below(points.size())), to[i]);
  }
}

SnapshotScore score_cloud(const Table& forecast, const Table& observed) {
  const transport::Sample points = points_of(forecast);
  base::Executor executor(0);
  return scoring::score_snapshot(observed.columns.front().cells.front(), points,
                                 points_of(observed), points, {}, executor);
}

}  // namespace driftline::experiments

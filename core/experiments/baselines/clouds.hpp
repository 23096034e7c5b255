#pragma once

#include "base/random.hpp"
#include "driftline/reports.hpp"
#include "nn/rows.hpp"
#include "transport/sample.hpp"

// The baselines' tables are snapshots: a column of times, then the coordinates.
namespace driftline::experiments {

struct Cloud {
  double time;
  transport::Sample points;
};

// Returns the snapshots in order of time.
[[nodiscard]] std::vector<Cloud> clouds_of(const Table& table);

// Returns the table of one snapshot.
[[nodiscard]] Table cloud_at(const Table& table, double time);

[[nodiscard]] transport::Sample points_of(const Table& table);

// Fills rows with points that are drawn with replacement.
void draw_points(const transport::Sample& points, int count, base::Random& random, nn::Rows to);

// Scores any method's points as `Model::evaluate` scores a model's.
[[nodiscard]] SnapshotScore score_cloud(const Table& forecast, const Table& observed);

// Returns the rows whose time passes a test.
template <class Keep>
[[nodiscard]] Table times_where(const Table& table, Keep keep) {
  Table kept = table;
  for (Column& column : kept.columns) {
    const double* time = table.columns.front().cells.data();
    std::erase_if(column.cells, [&](double) { return !keep(*time++); });
  }
  return kept;
}

}  // namespace driftline::experiments

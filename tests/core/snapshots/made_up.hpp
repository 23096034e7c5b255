#pragma once

#include <algorithm>
#include <functional>

#include "snapshots/snapshot_forecaster.hpp"
#include "snapshots/snapshot_trainer.hpp"

namespace driftline::snapshots {

using Draw = std::function<std::vector<double>(double time, int index, base::Random&)>;

// Makes `count` points at each time. `draw` gives a point's coordinates, then its covariates.
inline table::Dataset made_up(table::Schema schema, const std::vector<double>& times, int count,
                              const Draw& draw, std::uint64_t seed = 1) {
  schema.kind = Kind::snapshots;
  schema.time = "time";
  table::Dataset data{.schema = schema, .starts = {0}};
  base::Random random(seed);
  for (const double time : times) {
    for (int i = 0; i < count; ++i) {
      data.members.rows.push_back(data.times.size());
      data.times.push_back(time);
      for (const double value : draw(time, i, random)) data.values.push_back(value);
    }
    data.starts.push_back(data.times.size());
  }
  return data;
}

// A model trained on a dataset, after a trip through its file.
struct Fitted {
  explicit Fitted(const table::Dataset& data, const Options& options = {.steps = 400, .batch = 128})
      : executor(options.threads == 0 ? 1 : options.threads) {
    const training::Origin origin{data.schema, options};
    const auto trainer = train_snapshots(data, origin, executor);
    while (trainer->step()) {
    }
    storage::ModelFile file;
    trainer->model()->save(file);
    forecaster = load_snapshots(file, origin);
  }

  [[nodiscard]] const SnapshotModel& model() const { return *snapshot_model(*forecaster); }

  // Moves the first snapshot of `data`.
  [[nodiscard]] Forecast forecast(const table::Dataset& data, double time) {
    return forecaster->forecast({data, data.times.front(), 0, executor}, {time});
  }
  [[nodiscard]] std::vector<double> column(const table::Dataset& data, double time, int c = 0) {
    return forecast(data, time).table.columns[1 + c].cells;
  }

  base::Executor executor;
  std::shared_ptr<const training::Forecaster> forecaster;
};

inline double share_above(const std::vector<double>& values, double level) {
  const auto above = std::ranges::count_if(values, [&](double value) { return value > level; });
  return static_cast<double>(above) / static_cast<double>(values.size());
}

}  // namespace driftline::snapshots

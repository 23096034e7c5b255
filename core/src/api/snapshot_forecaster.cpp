#include "api/snapshot_forecaster.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "api/kinds.hpp"
#include "api/path_table.hpp"
#include "driftline/error.hpp"
#include "scoring/snapshot_scores.hpp"
#include "systems/population_systems.hpp"

namespace driftline {
namespace {

using Route = SnapshotModel::Route;

constexpr double k_never = std::numeric_limits<double>::infinity();
constexpr int k_perfect_forecasts = 4;  // averaged into the floor

std::vector<double> increasing(std::vector<double> times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

// The last group at or before `time`.
std::size_t latest_snapshot(const Dataset& data, double time) {
  const auto row =
      static_cast<std::size_t>(std::ranges::upper_bound(data.times, time) - data.times.begin());
  if (row == 0) {
    throw Error(ErrorCode::bad_option,
                "a time, or `until`, comes before the first snapshot; a population can only be "
                "moved forward");
  }
  return std::ranges::lower_bound(data.starts, row) - data.starts.begin() - 1;
}

void check_size(double rows, const Schema& schema) {
  check_result_size(rows * static_cast<double>(schema.coordinates.size() + 2));
}

// Gathers rows, and lays them out as `time,<coordinates...>`.
class PointTable {
 public:
  explicit PointTable(const Schema& schema) : schema_(schema) {
    for (const std::string& name : schema.coordinates) coordinates_.push_back({name});
  }

  void add(double time, std::span<const double> point) {
    times_.push_back(time);
    for (std::size_t c = 0; c < point.size(); ++c) coordinates_[c].cells.push_back(point[c]);
  }

  Table finish() {
    Table table{time_columns(std::move(times_), schema_)};
    std::ranges::move(coordinates_, std::back_inserter(table.columns));
    return table;
  }

 private:
  const Schema& schema_;
  std::vector<double> times_;
  std::vector<Column> coordinates_;
};

// Takes a snapshot, its time and increasing later times, and returns its points at each.
using Mover = std::function<std::vector<Sample>(const Sample&, double, std::span<const double>)>;

Table move_snapshots(const Dataset& data, const std::vector<double>& times,
                     std::optional<double> until, const Mover& mover) {
  const auto source = [&](double time) {
    return latest_snapshot(data, std::min(time, until.value_or(k_never)));
  };
  double rows = 0;
  for (const double time : times) {
    rows += static_cast<double>(data.starts[source(time) + 1] - data.starts[source(time)]);
  }
  check_size(rows, data.schema);

  const std::vector<double> sorted = increasing(times);
  std::vector<Sample> moved;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const std::size_t group = source(*first);
    const auto end =
        std::find_if(first, sorted.end(), [&](double time) { return source(time) != group; });
    std::ranges::move(mover(snapshot(data, group), data.times[data.starts[group]], {first, end}),
                      std::back_inserter(moved));
    first = end;
  }
  PointTable table(data.schema);
  for (const double time : times) {
    const Sample& points = moved[std::ranges::lower_bound(sorted, time) - sorted.begin()];
    for (std::size_t i = 0; i < points.size(); ++i) table.add(time, points.point(i));
  }
  return table.finish();
}

const Column& find_column(const Table& table, const std::string& name, const char* role) {
  const auto column = std::ranges::find(table.columns, name, &Column::name);
  if (column == table.columns.end()) {
    throw Error(ErrorCode::bad_table,
                "the points have no column \"" + name + "\", which is " + role);
  }
  if (column->cells.size() != table.columns.front().cells.size() ||
      !std::ranges::all_of(column->cells, [](double cell) { return std::isfinite(cell); })) {
    throw Error(ErrorCode::bad_table, "column \"" + name + "\" lacks a finite value in some row");
  }
  return *column;
}

class SnapshotForecaster final : public Forecaster {
 public:
  SnapshotForecaster(SnapshotModel model, Origin origin)
      : Forecaster(std::move(origin)), model_(std::move(model)) {}

  void save(ModelFile& file) const override { model_.save(file); }

  [[nodiscard]] ModelInfo info() const override {
    return {.parameters = model_.sde.parameter_count(),
            .step = model_.sde.step * model_.frame.time_unit(),
            .horizon = model_.frame.last_time - model_.frame.first_time,
            .formula = model_.formula(origin().schema),
            .sigma = model_.sigma()};
  }

  [[nodiscard]] Forecast forecast(const Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until,
                                  const ForecastOptions& options) const override {
    Threads threads(options.threads);
    Forecast forecast;
    forecast.table = move_snapshots(
        data, times, until, [&](const Sample& points, double from, std::span<const double> to) {
          note_extrapolation(from, to.back(), forecast.notes);
          return model_.move(points, from, to, Route::marginals, options.seed, threads);
        });
    return forecast;
  }

  [[nodiscard]] Evaluation evaluate(const Dataset& data, std::optional<double> until,
                                    const EvaluateOptions& options) const override {
    const PopulationSystem* system = find_population_system(options.truth);
    if (system == nullptr && !options.truth.empty()) {
      throw Error(ErrorCode::bad_option,
                  "\"" + options.truth + "\" is not a simulated system of snapshots");
    }
    const std::size_t first = until ? latest_snapshot(data, *until) + 1 : 1;
    if (first >= data.groups()) {
      throw Error(ErrorCode::bad_table,
                  until ? "there is nothing to score: no snapshot comes after `until`"
                        : "there is nothing to score: the table is a single snapshot");
    }
    const std::vector<double> times = snapshot_times(data);
    const auto source = [&](std::size_t group) { return until ? first - 1 : group - 1; };

    Evaluation evaluation;
    evaluation.snapshots.resize(data.groups() - first);
    Threads(options.threads).run(static_cast<int>(data.groups() - first), [&](int task, int) {
      const std::size_t group = first + task;
      const Sample start = snapshot(data, source(group));
      const double from = times[source(group)];
      Threads alone(1);
      const std::vector<Sample> moved =
          model_.move(start, from, {&times[group], 1}, Route::marginals, options.seed, alone);
      std::vector<Sample> perfect;
      for (int i = 0; system != nullptr && i < k_perfect_forecasts; ++i) {
        perfect.push_back(system->move(start, times[group] - from, Random(options.seed, group, i)));
      }
      evaluation.snapshots[task] =
          score_snapshot(times[group], moved.front(), snapshot(data, group), start, perfect);
    });
    note_extrapolation(times[first - 1], times.back(), evaluation.notes);
    if (std::ranges::count(evaluation.snapshots, 0.0, &SnapshotScore::spread) > 0) {
      evaluation.notes.emplace_back(
          "a spread of 0 means that the forecast or the snapshot is a single point");
    }
    return evaluation;
  }

  [[nodiscard]] Table drift(const Table& points) const override {
    const Schema& schema = origin().schema;
    Sample sample{schema.coordinates.size(), {}};
    for (std::size_t c = 0; c < sample.dimension; ++c) {
      const Column& column =
          find_column(points, schema.coordinates[c], "a coordinate of the model");
      if (!column.labels.empty()) {
        throw Error(ErrorCode::bad_table, "column \"" + column.name + "\" is text, not numbers");
      }
      sample.values.resize(column.cells.size() * sample.dimension);
      for (std::size_t i = 0; i < column.cells.size(); ++i) {
        sample.values[i * sample.dimension + c] = column.cells[i];
      }
    }
    const Sample drifts = model_.drift(sample, drift_times(points, sample.size()));
    Table table;
    for (std::size_t c = 0; c < sample.dimension; ++c) {
      table.columns.push_back({schema.coordinates[c], drifts.coordinate(c)});
    }
    return table;
  }

  [[nodiscard]] Table sample_paths(const Dataset& data, const std::vector<double>& times,
                                   std::optional<double> until,
                                   const ForecastOptions& options) const override {
    const std::vector<double> sorted = increasing(times);
    if (sorted.empty()) throw Error(ErrorCode::bad_option, "sample paths need at least one time");
    const std::size_t group =
        latest_snapshot(data, std::min(sorted.front(), until.value_or(k_never)));
    const Sample start = snapshot(data, group);
    check_size(static_cast<double>(start.size()) * static_cast<double>(sorted.size()), data.schema);
    Threads threads(options.threads);
    const std::vector<Sample> moved = model_.move(start, data.times[data.starts[group]], sorted,
                                                  Route::paths, options.seed, threads);
    Column ids{"id"};
    PointTable rows(data.schema);
    for (std::size_t i = 0; i < start.size(); ++i) {
      ids.cells.insert(ids.cells.end(), sorted.size(), static_cast<double>(i));
      for (std::size_t t = 0; t < sorted.size(); ++t) rows.add(sorted[t], moved[t].point(i));
    }
    Table table = rows.finish();
    table.columns.insert(table.columns.begin(), std::move(ids));
    return table;
  }

 private:
  void note_extrapolation(double from, double to, std::vector<std::string>& notes) const {
    const std::string note = "some times lie outside those of the training snapshots";
    const bool outside = from < model_.frame.first_time || to > model_.frame.last_time;
    if (outside && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }

  [[nodiscard]] std::vector<double> drift_times(const Table& points, std::size_t count) const {
    std::vector<double> times(count, model_.frame.first_time);
    if (!model_.sde.shape.timed) return times;
    const Schema& schema = origin().schema;
    const bool named = std::ranges::count(points.columns, schema.time, &Column::name) > 0;
    const Column& column = find_column(points, named ? schema.time : "time",
                                       "needed because the drift depends on time");
    for (std::size_t i = 0; i < count; ++i) {
      const double cell = column.cells[i];
      if (column.labels.empty()) {
        times[i] = cell;
      } else if (cell >= 0 && cell < static_cast<double>(column.labels.size())) {
        times[i] = parse_time(column.labels[static_cast<std::size_t>(cell)], schema);
      } else {
        throw Error(ErrorCode::bad_table,
                    "column \"" + column.name + "\" has a cell with no label");
      }
    }
    return times;
  }

  SnapshotModel model_;
};

}  // namespace

std::shared_ptr<const Forecaster> snapshot_forecaster(SnapshotModel model, Origin origin) {
  return std::make_shared<SnapshotForecaster>(std::move(model), std::move(origin));
}

std::shared_ptr<const Forecaster> load_snapshots(const ModelFile& file, Origin origin) {
  SnapshotModel model = SnapshotModel::load(file, origin.schema.coordinates.size());
  return snapshot_forecaster(std::move(model), std::move(origin));
}

Table population_truth(const PopulationSystem& system, const Table& table, const Times& asked,
                       const std::optional<Time>& last) {
  const Dataset data = arrange(
      table, {.kind = Kind::snapshots, .time = "time", .coordinates = system.info().coordinates},
      {});
  const std::vector<double> times = parse_times(asked, data.schema);
  const auto until = last ? std::optional(parse_time(*last, data.schema)) : std::nullopt;
  return move_snapshots(data, times, until,
                        [&](const Sample& points, double from, std::span<const double> to) {
                          std::vector<Sample> moved;
                          for (const double time : to) {
                            moved.push_back(system.move(moved.empty() ? points : moved.back(),
                                                        time - from, Random(0, moved.size(), 0)));
                            from = time;
                          }
                          return moved;
                        });
}

}  // namespace driftline

#include "api/snapshot_forecaster.hpp"

#include <algorithm>

#include "api/kinds.hpp"
#include "api/snapshot_table.hpp"
#include "scoring/snapshot_scores.hpp"
#include "systems/population_systems.hpp"
#include "table/messages.hpp"

namespace driftline {
namespace {

using Route = SnapshotModel::Route;

constexpr int k_perfect_forecasts = 4;  // averaged into the floor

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
    forecast.table = moved_snapshots(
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
      refuse_option("\"" + options.truth + "\" is not a simulated system of snapshots");
    }
    const std::size_t first = until ? latest_snapshot(data, *until) + 1 : 1;
    if (first >= data.groups()) {
      refuse_table(until ? "there is nothing to score: no snapshot comes after `until`"
                         : "there is nothing to score: the table is a single snapshot");
    }
    const std::vector<double> times = snapshot_times(data);
    const auto source = [&](std::size_t group) { return until ? first - 1 : group - 1; };

    Evaluation evaluation;
    evaluation.snapshots.resize(data.groups() - first);
    const auto tasks = static_cast<int>(evaluation.snapshots.size());
    Threads threads(options.threads);
    threads.run(tasks, [&](int task, int) {
      const std::size_t group = first + task;
      const Sample start = snapshot(data, source(group));
      const double from = times[source(group)];
      Threads share((threads.size() + tasks - 1) / tasks);
      const std::vector<Sample> moved =
          model_.move(start, from, {&times[group], 1}, Route::marginals, options.seed, share);
      std::vector<Sample> perfect;
      for (int i = 0; system != nullptr && i < k_perfect_forecasts; ++i) {
        perfect.push_back(system->move(start, times[group] - from, Random(options.seed, group, i)));
      }
      evaluation.snapshots[task] = score_snapshot(
          times[group], moved.front(), snapshot(data, group), start, perfect, share.size());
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
    const Sample sample = read_points(points, schema);
    const Sample drifts = model_.drift(
        sample, model_.sde.shape.timed ? read_point_times(points, schema)
                                       : std::vector(sample.size(), model_.frame.first_time));
    Table table;
    for (std::size_t c = 0; c < sample.dimension; ++c) {
      table.columns.push_back({schema.coordinates[c], drifts.coordinate(c)});
    }
    return table;
  }

  [[nodiscard]] Table sample_paths(const Dataset& data, const std::vector<double>& times,
                                   std::optional<double> until,
                                   const ForecastOptions& options) const override {
    Threads threads(options.threads);
    return moved_points(data, times, until,
                        [&](const Sample& points, double from, std::span<const double> to) {
                          return model_.move(points, from, to, Route::paths, options.seed, threads);
                        });
  }

 private:
  void note_extrapolation(double from, double to, std::vector<std::string>& notes) const {
    const std::string note = "some times lie outside those of the training snapshots";
    const bool outside = from < model_.frame.first_time || to > model_.frame.last_time;
    if (outside && std::ranges::count(notes, note) == 0) notes.push_back(note);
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

}  // namespace driftline

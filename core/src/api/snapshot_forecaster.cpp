#include "api/snapshot_forecaster.hpp"

#include <algorithm>

#include "api/kinds.hpp"
#include "base/messages.hpp"
#include "scoring/snapshot_scores.hpp"
#include "snapshots/snapshot_table.hpp"
#include "systems/population_systems.hpp"

namespace driftline {
namespace {

using Route = snapshots::SnapshotModel::Route;

constexpr int k_perfect_forecasts = 4;  // averaged into the floor

class SnapshotForecaster final : public training::Forecaster {
 public:
  SnapshotForecaster(snapshots::SnapshotModel model, training::Origin origin)
      : training::Forecaster(std::move(origin)), model_(std::move(model)) {}

  void save(storage::ModelFile& file) const override { model_.save(file); }

  [[nodiscard]] ModelInfo info() const override {
    return {.parameters = model_.sde.parameter_count(),
            .step = model_.sde.step * model_.normalisation.time_unit(),
            .horizon = model_.normalisation.last_time - model_.normalisation.first_time,
            .formula = model_.formula(origin().schema),
            .sigma = model_.sigma()};
  }

  [[nodiscard]] Forecast forecast(const table::Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until,
                                  const ForecastOptions& options) const override {
    base::Executor threads(options.threads);
    Forecast forecast;
    forecast.table = snapshots::moved_snapshots(
        data, times, until,
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          note_extrapolation(from, to.back(), forecast.notes);
          return model_.move(points, from, to, Route::marginals, options.seed, threads);
        });
    return forecast;
  }

  [[nodiscard]] Evaluation evaluate(const table::Dataset& data, std::optional<double> until,
                                    const EvaluateOptions& options) const override {
    const simulation::PopulationSystem* system = simulation::find_population_system(options.truth);
    if (system == nullptr && !options.truth.empty()) {
      base::refuse_option("\"" + options.truth + "\" is not a simulated system of snapshots");
    }
    const std::size_t first = until ? snapshots::latest_snapshot(data, *until) + 1 : 1;
    if (first >= data.groups()) {
      base::refuse_table(until ? "there is nothing to score: no snapshot comes after `until`"
                               : "there is nothing to score: the table is a single snapshot");
    }
    const std::vector<double> times = snapshots::snapshot_times(data);
    const auto source = [&](std::size_t group) { return until ? first - 1 : group - 1; };

    Evaluation evaluation;
    evaluation.snapshots.resize(data.groups() - first);
    const auto tasks = static_cast<int>(evaluation.snapshots.size());
    base::Executor threads(options.threads);
    threads.run(tasks, [&](int task, int) {
      const std::size_t group = first + task;
      const transport::Sample start = snapshots::snapshot(data, source(group));
      const double from = times[source(group)];
      base::Executor share((threads.size() + tasks - 1) / tasks);
      const std::vector<transport::Sample> moved =
          model_.move(start, from, {&times[group], 1}, Route::marginals, options.seed, share);
      std::vector<transport::Sample> perfect;
      for (int i = 0; system != nullptr && i < k_perfect_forecasts; ++i) {
        perfect.push_back(
            system->move(start, times[group] - from, base::Random(options.seed, group, i)));
      }
      evaluation.snapshots[task] =
          scoring::score_snapshot(times[group], moved.front(), snapshots::snapshot(data, group),
                                  start, perfect, share.size());
    });
    note_extrapolation(times[first - 1], times.back(), evaluation.notes);
    if (std::ranges::count(evaluation.snapshots, 0.0, &SnapshotScore::spread) > 0) {
      evaluation.notes.emplace_back(
          "a spread of 0 means that the forecast or the snapshot is a single point");
    }
    return evaluation;
  }

  [[nodiscard]] Table drift(const Table& points) const override {
    const table::Schema& schema = origin().schema;
    const transport::Sample sample = snapshots::read_points(points, schema);
    const transport::Sample drifts =
        model_.drift(sample, model_.sde.shape.timed
                                 ? snapshots::read_point_times(points, schema)
                                 : std::vector(sample.size(), model_.normalisation.first_time));
    Table table;
    for (std::size_t c = 0; c < sample.dimension; ++c) {
      table.columns.push_back({schema.coordinates[c], drifts.coordinate(c)});
    }
    return table;
  }

  [[nodiscard]] Table sample_paths(const table::Dataset& data, const std::vector<double>& times,
                                   std::optional<double> until,
                                   const ForecastOptions& options) const override {
    base::Executor threads(options.threads);
    return snapshots::moved_points(
        data, times, until,
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          return model_.move(points, from, to, Route::paths, options.seed, threads);
        });
  }

 private:
  void note_extrapolation(double from, double to, std::vector<std::string>& notes) const {
    const std::string note = "some times lie outside those of the training snapshots";
    const bool outside =
        from < model_.normalisation.first_time || to > model_.normalisation.last_time;
    if (outside && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }

  snapshots::SnapshotModel model_;
};

}  // namespace

std::shared_ptr<const training::Forecaster> snapshot_forecaster(snapshots::SnapshotModel model,
                                                                training::Origin origin) {
  return std::make_shared<SnapshotForecaster>(std::move(model), std::move(origin));
}

std::shared_ptr<const training::Forecaster> load_snapshots(const storage::ModelFile& file,
                                                           training::Origin origin) {
  snapshots::SnapshotModel model =
      snapshots::SnapshotModel::load(file, origin.schema.coordinates.size());
  return snapshot_forecaster(std::move(model), std::move(origin));
}

}  // namespace driftline

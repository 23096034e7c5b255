#include "snapshots/snapshot_forecaster.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "base/wording.hpp"
#include "snapshots/condition_scores.hpp"
#include "snapshots/data/snapshot.hpp"
#include "snapshots/snapshot_table.hpp"

namespace driftline::snapshots {
namespace {

using Route = SnapshotModel::Route;

constexpr int k_perfect_forecasts = 4;  // Their mean W1 is the floor.

class SnapshotForecaster final : public training::Forecaster {
 public:
  SnapshotForecaster(SnapshotModel model, training::Origin origin)
      : training::Forecaster(std::move(origin)), model_(std::move(model)) {}

  [[nodiscard]] const SnapshotModel& model() const { return model_; }

  void save(storage::ModelFile& file) const override { model_.save(file); }

  [[nodiscard]] ModelInfo info() const override {
    return {.parameters = model_.sde.parameter_count() +
                          (model_.growth ? model_.growth->parameter_count() : 0),
            .step = model_.sde.step * model_.normalisation.time_unit(),
            .horizon = model_.normalisation.last_time - model_.normalisation.first_time,
            .formula = model_.formula(origin().schema),
            .sigma = model_.sigma()};
  }

  [[nodiscard]] Forecast forecast(const training::Query& query,
                                  const std::vector<double>& times) const override {
    Forecast forecast;
    forecast.table = moved_snapshots(
        query.data, times, query.until,
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          note_extrapolation(from, to.back(), forecast.notes);
          note_new_covariates(points, forecast.notes);
          return model_.forecast(without_wild(points, forecast.notes), from, to, query.seed,
                                 query.executor);
        });
    return forecast;
  }

  [[nodiscard]] Evaluation evaluate(const training::Query& query,
                                    const scoring::Truth* truth) const override {
    const table::Dataset& data = query.data;
    const std::optional<double> until = query.until;
    const std::size_t first = until ? latest_snapshot(data, *until) + 1 : 1;
    if (first >= data.groups()) {
      base::refuse_table(until ? "there is nothing to score: no snapshot comes after `until`"
                               : "there is nothing to score: the table is a single snapshot");
    }
    const std::vector<double> times = snapshot_times(data);
    const auto source = [&](std::size_t group) { return until ? first - 1 : group - 1; };

    Evaluation evaluation;
    evaluation.snapshots.resize(data.groups() - first);
    std::vector<transport::Sample> samples(data.groups());
    for (std::size_t group = first - 1; group < samples.size(); ++group) {
      samples[group] = without_wild(snapshot(data, group), evaluation.notes);
    }
    query.executor.run(static_cast<int>(evaluation.snapshots.size()), [&](int task, int) {
      const std::size_t group = first + task;
      const transport::Sample& start = samples[source(group)];
      const double from = times[source(group)], to = times[group];
      const transport::Sample moved =
          model_.forecast(start, from, {&to, 1}, query.seed, query.executor).front();
      std::vector<transport::Sample> perfect;
      for (int i = 0; truth != nullptr && i < k_perfect_forecasts; ++i) {
        perfect.push_back(truth->move(start, to - from, base::Random(query.seed, group, i)));
      }
      evaluation.snapshots[task] =
          truth != nullptr
              ? scoring::score_snapshot(to, moved, samples[group], start, perfect, query.executor)
              : score_conditions(to, moved, samples[group], start, data.schema.coordinates.size(),
                                 query.executor);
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
    const transport::Sample sample = read_points(points, schema);
    const transport::Sample drifts =
        model_.drift(sample, model_.sde.shape.timed
                                 ? read_point_times(points, schema)
                                 : std::vector(sample.size(), model_.normalisation.first_time));
    Table table;
    for (std::size_t c = 0; c < drifts.dimension; ++c) {
      table.columns.push_back({schema.coordinates[c], drifts.coordinate(c)});
    }
    return table;
  }

  [[nodiscard]] Table sample_paths(const training::Query& query,
                                   const std::vector<double>& times) const override {
    return moved_points(
        query.data, times, query.until,
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          std::vector<transport::Sample> moved;
          for (auto& members :
               model_.follow(points, from, to, Route::paths, query.seed, query.executor)) {
            moved.push_back(std::move(members.points));
          }
          return moved;
        });
  }

 private:
  [[nodiscard]] transport::Sample without_wild(const transport::Sample& points,
                                               std::vector<std::string>& notes) const {
    const std::vector<std::size_t> wild =
        model_.normalisation.find_wild(points, origin().schema, notes);
    transport::Sample kept{points.dimension, {}};
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!std::ranges::binary_search(wild, i)) kept.add(points.point(i));
    }
    return kept;
  }

  void note_new_covariates(const transport::Sample& points, std::vector<std::string>& notes) const {
    const Normalisation& scales = model_.normalisation;
    for (int i = 0; i < scales.covariates(); ++i) {
      const std::size_t c = scales.coordinates() + i;
      const auto [least, most] = std::ranges::minmax(points.coordinate(c));
      const std::string note = "some points have a value of " +
                               base::in_quotes(origin().schema.covariates[i]) +
                               " outside those of the training snapshots";
      const bool outside =
          scales.scaling.apply(c, least) < model_.sde.lowest[scales.dimension() + i] ||
          scales.scaling.apply(c, most) > model_.sde.highest[scales.dimension() + i];
      if (outside && std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }

  void note_extrapolation(double from, double to, std::vector<std::string>& notes) const {
    const std::string note = "some times lie outside those of the training snapshots";
    const Normalisation& scales = model_.normalisation;
    const bool outside = !base::not_after(scales.first_time, from, scales.time_unit()) ||
                         !base::not_after(to, scales.last_time, scales.time_unit());
    if (outside && std::ranges::count(notes, note) == 0) notes.push_back(note);
  }

  SnapshotModel model_;
};

}  // namespace

std::shared_ptr<const training::Forecaster> snapshot_forecaster(SnapshotModel model,
                                                                training::Origin origin) {
  return std::make_shared<SnapshotForecaster>(std::move(model), std::move(origin));
}

const SnapshotModel* snapshot_model(const training::Forecaster& forecaster) {
  const auto* of_snapshots = dynamic_cast<const SnapshotForecaster*>(&forecaster);
  return of_snapshots != nullptr ? &of_snapshots->model() : nullptr;
}

std::shared_ptr<const training::Forecaster> load_snapshots(const storage::ModelFile& file,
                                                           training::Origin origin) {
  SnapshotModel model = SnapshotModel::load(file, origin.schema);
  return snapshot_forecaster(std::move(model), std::move(origin));
}

}  // namespace driftline::snapshots

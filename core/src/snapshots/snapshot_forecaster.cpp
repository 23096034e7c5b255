#include "snapshots/snapshot_forecaster.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "base/wording.hpp"
#include "snapshots/condition_scores.hpp"
#include "snapshots/data/conditions.hpp"
#include "snapshots/data/points.hpp"
#include "snapshots/data/snapshot.hpp"
#include "snapshots/snapshot_table.hpp"

namespace driftline::snapshots {
namespace {

using Route = SnapshotModel::Route;

constexpr int k_perfect_forecasts = 4;  // Their mean W1 is the floor.

// This is a query whose baseline, if it has a condition of its own, is shared out among the others.
struct SharedQuery {
  explicit SharedQuery(const training::Query& asked)
      : copy(with_shared_baseline(asked.data)),
        query{copy ? *copy : asked.data, asked.until, asked.seed, asked.executor} {}

  std::optional<table::Dataset> copy;
  training::Query query;
};

Table by_coordinate(const transport::Sample& values, const table::Schema& schema) {
  Table table;
  for (std::size_t c = 0; c < values.dimension; ++c) {
    table.columns.push_back({schema.coordinates[c], values.coordinate(c)});
  }
  return table;
}

class SnapshotForecaster final : public training::Forecaster {
 public:
  SnapshotForecaster(SnapshotModel model, training::Origin origin)
      : training::Forecaster(std::move(origin)), model_(std::move(model)) {}

  [[nodiscard]] const SnapshotModel& model() const { return model_; }

  void save(storage::ModelFile& file) const override { model_.save(file); }

  [[nodiscard]] ModelInfo info() const override {
    const table::Schema& schema = origin().schema;
    ModelInfo info{.parameters = model_.sde.parameter_count() +
                                 (model_.growth ? model_.growth->parameter_count() : 0),
                   .step = model_.sde.step * model_.normalisation.time_unit(),
                   .horizon = model_.normalisation.last_time - model_.normalisation.first_time,
                   .formula = model_.formula(schema),
                   .sigma = model_.sigma(),
                   .noise_formula = model_.noise_formula(schema),
                   .growth = "none"};
    if (model_.growth) {
      const bool given = !schema.growth.empty();
      info.growth = given ? "given" : "learned";
      info.found.push_back(
          "members multiply or die at rates " +
          (given ? "fitted to " + base::in_quotes(schema.growth) : "learned from their shares"));
    }
    // A formula that a user could take for the law of the system must say how far it can be
    // trusted.
    if (model_.sde.shape.degree > 1) {
      info.found.emplace_back(
          "the formula's terms are not identified one by one: snapshots fix the drift only where "
          "the population has been, and other coefficients would fit them as well");
    } else if (info.formula.empty()) {
      info.found.emplace_back(
          "the drift is a network, so the terms of a formula are not identified");
    }
    return info;
  }

  [[nodiscard]] Forecast forecast(const training::Query& asked,
                                  const std::vector<double>& times) const override {
    const SharedQuery shared(asked);
    const training::Query& query = shared.query;
    Forecast forecast;
    forecast.table = moved_snapshots(
        query.data, times, query.until,
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          note_extrapolation(from, to.back(), forecast.notes);
          note_new_covariates(points, forecast.notes);
          const std::vector<std::size_t> kept = tame_points(points, forecast.notes);
          auto moved = model_.forecast(points.select(kept), from, to, query.seed, query.executor);
          for (SnapshotModel::Drawn& drawn : moved) {
            for (std::size_t& member : drawn.origins) member = kept[member];
          }
          return moved;
        });
    return forecast;
  }

  [[nodiscard]] Evaluation evaluate(const training::Query& asked,
                                    const scoring::Truth* truth) const override {
    const SharedQuery shared(asked);
    const training::Query& query = shared.query;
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
      const transport::Sample points = snapshot(data, group);
      samples[group] = points.select(tame_points(points, evaluation.notes));
    }
    query.executor.run(static_cast<int>(evaluation.snapshots.size()), [&](int task, int) {
      const std::size_t group = first + task;
      const transport::Sample& start = samples[source(group)];
      const double from = times[source(group)], to = times[group];
      const transport::Sample moved =
          model_.forecast(start, from, {&to, 1}, query.seed, query.executor).front().points;
      std::vector<transport::Sample> perfect;
      for (int i = 0; truth != nullptr && i < k_perfect_forecasts; ++i) {
        perfect.push_back(truth->move(start, to - from, base::Random(query.seed, group, i)));
      }
      evaluation.snapshots[task] =
          truth != nullptr
              ? scoring::score_snapshot(to, moved, samples[group], start, perfect, query.executor)
              : score_conditions(to, moved, samples[group], start, data.schema, query.executor);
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
    return by_coordinate(
        model_.drift(sample, model_.sde.shape.timed
                                 ? read_point_times(points, schema)
                                 : std::vector(sample.size(), model_.normalisation.first_time)),
        schema);
  }

  [[nodiscard]] Table noise(const Table& points) const override {
    return by_coordinate(model_.noise(read_points(points, origin().schema)), origin().schema);
  }

  [[nodiscard]] Table growth(const Table& points) const override {
    const transport::Sample sample = read_points(points, origin().schema);
    Column rates{"growth", std::vector<double>(sample.size())};
    if (model_.growth) {
      rates.cells = model_.growth_rates(sample, read_point_times(points, origin().schema));
    }
    return {.columns = {std::move(rates)}};
  }

  [[nodiscard]] Table sample_paths(const training::Query& asked,
                                   const std::vector<double>& times) const override {
    const SharedQuery shared(asked);
    const training::Query& query = shared.query;
    std::vector<std::string> notes;
    Table paths = moved_members(
        query.data, times, query.until, model_.growth.has_value(),
        [&](const transport::Sample& points, double from, std::span<const double> to) {
          note_extrapolation(from, to.back(), notes);
          note_new_covariates(points, notes);
          return model_.follow(points, from, to, Route::paths, query.seed, query.executor);
        });
    paths.notes = std::move(notes);
    return paths;
  }

  [[nodiscard]] Table fates(const training::Query& asked,
                            const std::vector<double>& times) const override {
    if (times.empty()) base::refuse_option("fates need at least one time");
    Table fates = fate_table(model_, SharedQuery(asked).query, times);
    note_extrapolation(std::ranges::min(times), std::ranges::max(times), fates.notes);
    return fates;
  }

 private:
  // Returns the indices of the points that have no wild cell.
  [[nodiscard]] std::vector<std::size_t> tame_points(const transport::Sample& points,
                                                     std::vector<std::string>& notes) const {
    const std::vector<std::size_t> wild =
        model_.normalisation.find_wild(points, origin().schema, notes);
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (!std::ranges::binary_search(wild, i)) kept.push_back(i);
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

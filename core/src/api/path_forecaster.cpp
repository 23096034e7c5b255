#include "api/path_forecaster.hpp"

#include "api/kinds.hpp"
#include "api/path_systems.hpp"
#include "api/path_table.hpp"
#include "driftline/error.hpp"

namespace driftline {
namespace {

Estimate known_or(const JumpOde& model, Estimate estimate, std::span<const double> measured,
                  std::size_t c) {
  if (!measured.empty() && !std::isnan(measured[c]) && !model.shape.published()) {
    estimate.mean = estimate.lower = estimate.upper = measured[c];
  }
  return estimate;
}

std::span<const double> row_or_none(const Dataset& data, std::size_t row) {
  return row == PathJob::k_no_row ? std::span<const double>() : data.row(row);
}

const PathSystem& matching_system(const std::string& name, const Schema& schema) {
  const PathSystem& system = path_system(name);
  if (system.info().coordinates != schema.coordinates || schema.width() != system.dimension()) {
    throw Error(ErrorCode::bad_option, "the model's columns are not those of the system " + name);
  }
  return system;
}

}  // namespace

void write_estimates(const JumpOde& model, std::span<const Estimate> estimates,
                     std::span<const double> measured, Table& table, std::size_t row) {
  const std::span<Column> columns = std::span(table.columns).last(3 * estimates.size());
  for (std::size_t c = 0; c < estimates.size(); ++c) {
    const Estimate estimate = known_or(model, estimates[c], measured, c);
    columns[3 * c].cells[row] = estimate.mean;
    columns[3 * c + 1].cells[row] = estimate.lower;
    columns[3 * c + 2].cells[row] = estimate.upper;
  }
}

ModelInfo PathForecaster::info() const {
  return {.parameters = model_.parameters.count() + model_.band_parameters.count(),
          .step = model_.timing.step,
          .horizon = model_.timing.reach * model_.timing.step};
}

Forecast PathForecaster::forecast(const Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until,
                                  const ForecastOptions& options) const {
  Forecast forecast{path_table(data.schema, data.ids, times, band_names(data.schema))};
  const std::vector<std::size_t> order = time_order(times);
  std::vector<double> sorted = times;
  std::sort(sorted.begin(), sorted.end());
  const PathJob job(model_, data, until);
  job.run(options.threads, forecast.notes, [&](const PathJob::Batch& batch) {
    std::vector<std::size_t> rows;
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_requests(batch.script, path, sorted, rows);
    }
    std::size_t request = 0;
    batch.predictor.predict(
        batch.script, [&](int path, const Stop& stop, double lead, auto estimates) {
          batch.caveats.notice(model_.timing, stop, lead);
          write_estimates(model_, estimates, row_or_none(data, rows[request]), forecast.table,
                          (batch.first_path + path) * times.size() + order[request % times.size()]);
          ++request;
        });
  });
  return forecast;
}

Evaluation PathForecaster::evaluate(const Dataset& data, std::optional<double> until,
                                    const EvaluateOptions& options) const {
  const std::size_t d = data.schema.coordinates.size();
  std::vector<PathScorer> scorers(PathJob::k_most_tasks, PathScorer(d));
  Evaluation evaluation;
  const PathJob job(model_, data, until);
  const auto against_measurements = [&](const PathJob::Batch& batch) {
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_measurements(batch.script, path);
    }
    batch.predictor.predict(batch.script, [&](int, const Stop& stop, double lead, auto) {
      batch.caveats.notice(model_.timing, stop, lead);
      batch.predictor.score(stop, lead, scorers[batch.task]);
    });
  };
  const auto against_truth = [&](const PathJob::Batch& batch) {
    const PathSystem& system = matching_system(options.truth, data.schema);
    std::vector<double> grid(PathSystem::k_steps + 1);
    for (std::size_t i = 0; i < grid.size(); ++i)
      grid[i] = static_cast<double>(i) * system.info().step;
    std::vector<std::size_t> rows;
    for (std::size_t path = batch.first_path; path < batch.end_path; ++path) {
      job.write_requests(batch.script, path, grid, rows);
    }
    std::size_t request = 0;
    std::vector<double> exact;
    batch.predictor.predict(batch.script, [&](int path, const Stop&, double lead, auto estimates) {
      const std::size_t i = request % grid.size();
      if (i == 0) expect_path(system, data, batch.first_path + path, grid, until, exact);
      const std::span<const double> measured = row_or_none(data, rows[request++]);
      for (std::size_t c = 0; c < d && !std::isnan(exact[i * d]); ++c) {
        scorers[batch.task].add(c, lead, exact[i * d + c],
                                known_or(model_, estimates[c], measured, c));
      }
    });
  };
  if (options.truth.empty()) {
    job.run(options.threads, evaluation.notes, against_measurements);
  } else {
    job.run(options.threads, evaluation.notes, against_truth);
    evaluation.notes.emplace_back(
        "scored against the exact conditional mean on the system's whole grid; bands are for "
        "measurements, so their coverage here is not meant to be 90%");
  }

  for (std::size_t task = 1; task < scorers.size(); ++task) scorers.front().add(scorers[task]);
  evaluation.paths = scorers.front().scores(data.schema.coordinates, model_.timing.step);
  if (evaluation.paths->overall.count == 0) {
    throw Error(ErrorCode::bad_table, until ? "there is no measurement after `until` to score"
                                            : "no path has a second measurement to score");
  }
  return evaluation;
}

std::shared_ptr<const Forecaster> load_paths(const ModelFile& file, Origin origin) {
  JumpOde model = JumpOde::load(file, origin.schema);
  return std::make_shared<PathForecaster>(std::move(origin), std::move(model));
}

}  // namespace driftline

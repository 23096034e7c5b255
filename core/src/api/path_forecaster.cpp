#include "api/path_forecaster.hpp"

#include "api/kinds.hpp"
#include "base/messages.hpp"
#include "paths/jump_ode/path_job.hpp"
#include "table/dataset/results.hpp"

namespace driftline {
namespace {

scoring::PathScorer score_against_truth(paths::PathJob& job, const scoring::Truth& truth,
                                        const table::Dataset& data, std::optional<double> until) {
  const std::size_t d = data.schema.coordinates.size();
  struct Exact {
    std::optional<std::size_t> path;
    std::vector<double> values;
  };
  std::vector<Exact> exacts(paths::PathJob::k_most_tasks);
  std::vector<scoring::PathScorer> scorers(paths::PathJob::k_most_tasks, scoring::PathScorer(d));
  job.forecast(truth.grid, [&](const paths::PathJob::Answer& answer) {
    auto& [path, values] = exacts[answer.task];
    if (path != answer.path) values = truth.expect(data, answer.path, until);
    path = answer.path;
    const double* exact = &values[answer.request * d];
    for (std::size_t c = 0; c < d && !std::isnan(exact[0]); ++c) {
      scorers[answer.task].add(c, answer.lead, exact[c], answer.estimates[c]);
    }
  });
  return scoring::PathScorer::total(scorers);
}

}  // namespace

void write_estimates(std::span<const scoring::Estimate> estimates, Table& table, std::size_t row) {
  const std::span<Column> columns = std::span(table.columns).last(3 * estimates.size());
  for (std::size_t c = 0; c < estimates.size(); ++c) {
    columns[3 * c].cells[row] = estimates[c].mean;
    columns[3 * c + 1].cells[row] = estimates[c].lower;
    columns[3 * c + 2].cells[row] = estimates[c].upper;
  }
}

ModelInfo PathForecaster::info() const {
  return {.parameters = model_.parameters.count() + model_.band_parameters.count(),
          .step = model_.timing.step,
          .horizon = model_.timing.horizon_steps * model_.timing.step};
}

Forecast PathForecaster::forecast(const training::Query& query,
                                  const std::vector<double>& times) const {
  const table::Dataset& data = query.data;

  Forecast forecast{
      table::path_table(data.schema, data.ids, times, table::band_names(data.schema))};
  const table::SortedTimes sorted(times);
  paths::PathJob job(model_, data, query.until, query.executor);
  job.forecast(sorted.times, [&](const paths::PathJob::Answer& answer) {
    write_estimates(answer.estimates, forecast.table,
                    answer.path * times.size() + sorted.places[answer.request]);
  });
  job.tell_caveats(forecast.notes);
  return forecast;
}

Evaluation PathForecaster::evaluate(const training::Query& query,
                                    const scoring::Truth* truth) const {
  const table::Dataset& data = query.data;

  paths::PathJob job(model_, data, query.until, query.executor);
  const scoring::PathScorer scorer =
      truth == nullptr ? job.score() : score_against_truth(job, *truth, data, query.until);
  Evaluation evaluation{.paths = scorer.scores(data.schema.coordinates, model_.timing.step)};
  if (evaluation.paths->overall.count == 0) {
    base::refuse_table(query.until ? "there is no measurement after `until` to score"
                                   : "no path has a second measurement to score");
  }
  if (truth == nullptr) {
    job.tell_caveats(evaluation.notes);
  } else {
    evaluation.notes.emplace_back(
        "scored against the exact conditional mean on the system's whole grid; bands are for "
        "measurements, so their coverage here is not meant to be 90%");
  }
  return evaluation;
}

std::shared_ptr<const training::Forecaster> load_paths(const storage::ModelFile& file,
                                                       training::Origin origin) {
  paths::JumpOde model = paths::JumpOde::load(file, origin.schema);
  return std::make_shared<PathForecaster>(std::move(origin), std::move(model));
}

}  // namespace driftline

#include "paths/forecast/path_forecaster.hpp"

#include "base/errors.hpp"
#include "paths/forecast/asked.hpp"
#include "paths/forecast/path_scores.hpp"
#include "paths/query_walk.hpp"

namespace driftline::paths {

PathForecaster::PathForecaster(training::Origin origin, Profile profile, Blend blend)
    : training::Forecaster(std::move(origin)),
      profile_(std::move(profile)),
      blend_(std::move(blend)) {}

std::shared_ptr<const training::Forecaster> PathForecaster::load(const storage::ModelFile& file,
                                                                 training::Origin origin) {
  Profile profile = Profile::load(file, origin.schema.coordinates.size());
  Blend blend = Blend::load(file, origin.schema);
  return std::make_shared<PathForecaster>(std::move(origin), std::move(profile), std::move(blend));
}

void PathForecaster::save(storage::ModelFile& file) const {
  file.metadata["model_type"] = blend_.type();
  profile_.save(file);
  blend_.save(file);
}

ModelInfo PathForecaster::info() const {
  ModelInfo info{
      .step = profile_.spacing, .horizon = profile_.horizon, .type = std::string(blend_.type())};
  blend_.describe(origin().schema, info);
  return info;
}

History PathForecaster::history() const {
  return {profile_, std::ranges::all_of(blend_.members, [](const Member& member) {
            return member.model->keeps_measurements();
          })};
}

const linear::LinearModel& PathForecaster::linear_part(const std::string& what) const {
  if (blend_.linear) return *blend_.linear;
  base::refuse_option(
      "this model is a preview or comes from an earlier release, and lacks the part that " + what +
      " needs; fit it again");
}

void PathForecaster::finish(const table::Dataset& data, std::span<const PathQuery> queries,
                            base::Executor& executor, Predictions& predictions) const {
  share_queries(queries, 256, executor, predictions.caveats,
                [&](std::span<const PathQuery> some, Caveats& caveats) {
                  History seen = history();
                  for (const PathQuery& query : some) {
                    seen.restart();
                    walk_query(
                        data, query, profile_.spacing,
                        [&](std::size_t row) { seen.reach(data.times[row]); },
                        [&](std::size_t row) { seen.measure(data.times[row], data.row(row)); },
                        [&](std::size_t i) {
                          seen.finish(query.times[i], predictions, query.first_row + i, caveats);
                        });
                  }
                });
}

Caveats PathForecaster::answer(const training::Query& query, std::span<PathQuery> queries,
                               const std::vector<double>& scores, const UseBatch& use) const {
  const std::size_t d = profile_.domains.size();
  Caveats caveats;
  in_batches(queries, k_batch_numbers / (d * (1 + scores.size())),
             [&](std::span<const PathQuery> batch, std::size_t rows) {
               Predictions predictions(scores, d, rows);
               blend_.predict(query.data, batch, query.executor, predictions);
               finish(query.data, batch, query.executor, predictions);
               use(batch, predictions);
               caveats.add(predictions.caveats);
             });
  return caveats;
}

Forecast PathForecaster::forecast(const training::Query& query,
                                  const std::vector<double>& times) const {
  const table::Dataset& data = query.data;
  const AskedQuantiles quantiles(data.schema, query.wanted.level, query.wanted.quantiles);
  const AskedTimes asked = future_times(query, times, profile_);
  Forecast forecast{asked.blank_table(data, quantiles.names)};
  std::vector<PathQuery> queries(data.groups());
  for (std::size_t path = 0; path < queries.size(); ++path) {
    queries[path] = {path, inputs_end(query, path, profile_.spacing), asked.of(path).times};
  }
  answer(query, queries, quantiles.scores,
         [&](std::span<const PathQuery> batch, Predictions& predictions) {
           for (const PathQuery& one : batch) {
             for (std::size_t row = one.first_row;
                  const std::size_t place : asked.of(one.path).places) {
               write_row(predictions, row++, forecast.table, asked.first_row(one.path) + place);
             }
           }
         })
      .write(data.schema, data.ids, profile_.horizon, forecast.notes);
  return forecast;
}

Caveats PathForecaster::score(const training::Query& query, PathScoring& scoring) const {
  const table::Dataset& data = query.data;
  std::vector<PathQuery> queries;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const std::size_t hidden = inputs_end(query, path, profile_.spacing);
    std::size_t first = query.until ? hidden : data.starts[path] + 1;
    // Without `until`, rows that come before anything is known of the path are not scored.
    while (!query.until && first < hidden &&
           std::ranges::all_of(data.row(first - 1), [](double cell) { return std::isnan(cell); })) {
      ++first;
    }
    const std::optional<std::size_t> last = last_measured(data, path, data.starts[path + 1]);
    if (last && *last >= first) {
      queries.push_back(
          {path, hidden, std::span(data.times).subspan(first, *last + 1 - first), true});
    }
  }
  return answer(query, queries, {-k_band_score, k_band_score},
                [&](std::span<const PathQuery> batch, Predictions& predictions) {
                  scoring.add(*this, data, batch, predictions);
                });
}

Evaluation PathForecaster::evaluate(const training::Query& query,
                                    const scoring::Truth* truth) const {
  const table::Dataset& data = query.data;
  PathScoring scoring(data.schema, profile_.spacing, query.wanted.rows);
  Caveats caveats;
  if (truth == nullptr) {
    caveats = score(query, scoring);
  } else {
    std::vector<PathQuery> queries(data.groups());
    for (std::size_t path = 0; path < queries.size(); ++path) {
      queries[path] = {path, inputs_end(query, path, profile_.spacing), truth->grid};
    }
    answer(query, queries, {-k_band_score, k_band_score},
           [&](std::span<const PathQuery> batch, Predictions& predictions) {
             std::vector<std::vector<double>> exact(batch.size());
             query.executor.run(static_cast<int>(batch.size()), [&](int i, int) {
               exact[i] = truth->expect(data, batch[i].path, query.until);
             });
             scoring.add(*this, data, batch, predictions, exact);
           });
  }
  Evaluation evaluation = scoring.evaluation();
  if (evaluation.paths->overall.count == 0) {
    base::refuse_table(query.until ? "there is no measurement after `until` to score"
                                   : "no path has a second measurement to score");
  }
  caveats.write(data.schema, data.ids, profile_.horizon, evaluation.notes);
  if (truth != nullptr) {
    evaluation.notes.emplace_back(
        "scored against the exact conditional mean on the system's whole grid; bands are for "
        "measurements, so their coverage here is not meant to be 90%");
  }
  return evaluation;
}

}  // namespace driftline::paths

#include "paths/cross_validation.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "base/times.hpp"
#include "base/wording.hpp"
#include "paths/folds.hpp"
#include "paths/forecast/path_scores.hpp"
#include "paths/path_trainer.hpp"
#include "table/dataset/results.hpp"

namespace driftline::paths {
namespace {

struct Round {
  table::Dataset training;
  table::Dataset test;
  std::optional<double> until;
};

// The rows for which `keep(path, time)` holds.
template <class Keep>
table::Dataset select_rows(const table::Dataset& data, Keep keep) {
  table::Dataset part{.schema = data.schema, .starts = {0}};
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      if (!keep(path, data.times[row])) continue;
      part.times.push_back(data.times[row]);
      part.values.insert(part.values.end(), data.row(row).begin(), data.row(row).end());
    }
    if (part.times.size() == part.starts.back()) continue;
    part.starts.push_back(part.times.size());
    part.ids.push_back(data.ids[path]);
  }
  return part;
}

// The cut-off times, and then the last time. They start from `until`, or else they lie at most a
// horizon apart in the later half of the times.
std::vector<double> rolling_origins(const training::Query& query, const DataStats& stats,
                                    double horizon, std::size_t folds) {
  const std::vector<double> times = table::increasing(query.data.times);
  std::size_t scored = std::min(
      times.size() / 2,
      folds * static_cast<std::size_t>(std::max(1.0, std::round(horizon / stats.usual_gap))));
  if (query.until) {
    scored = std::ranges::count_if(
        times, [&](double time) { return !base::not_after(time, *query.until, stats.usual_gap); });
  }
  if (scored == 0) base::refuse_table("there is no measurement after `until` to score");
  if (scored + 2 > times.size()) {
    base::refuse_table("too few times come before the first cut-off to learn from");
  }
  folds = std::min(folds, scored);
  std::vector<double> origins(folds + 1);
  for (std::size_t k = 0; k <= folds; ++k) {
    origins[k] = times[times.size() - 1 - scored + scored * k / folds];
  }
  return origins;
}

}  // namespace

Evaluation cross_validate(const training::Query& query, const Options& options,
                          const CrossValidateOptions& request) {
  const table::Dataset& data = query.data;
  const DataStats stats = summarise_paths(data);
  const bool in_time = splits_in_time(stats);
  std::vector<double> origins;
  std::vector<std::size_t> fold_of(data.groups());
  std::size_t folds = std::min<std::size_t>(request.folds, data.groups());
  if (in_time) {
    origins = rolling_origins(query, stats, choose_horizon(stats, options, data.schema.time_form),
                              request.folds);
    folds = origins.size() - 1;
  } else {
    std::iota(fold_of.begin(), fold_of.end(), 0);
    base::Random(options.seed).shuffle(fold_of);
  }
  const auto round_of = [&](std::size_t k) -> Round {
    const auto rows = [&](bool test) {
      return select_rows(data, [&](std::size_t path, double time) {
        return in_time ? time <= origins[k + (test ? 1 : 0)] : (fold_of[path] % folds == k) == test;
      });
    };
    return {rows(false), rows(true), in_time ? origins[k] : query.until};
  };

  std::vector<PathScoring> scorings(folds,
                                    PathScoring(data.schema, stats.median_gap, query.wanted.rows));
  query.executor.run(static_cast<int>(folds), [&](int k, int) {
    Round round = round_of(k);
    const auto trainer =
        train_paths(std::move(round.training), {data.schema, options}, query.executor);
    trainer->finish(request.keep_going);
    const auto model = std::static_pointer_cast<const PathForecaster>(trainer->model());
    model->score({round.test, round.until, query.seed, query.executor}, scorings[k]);
  });
  for (std::size_t k = 1; k < folds; ++k) scorings.front().add(scorings[k]);
  Evaluation evaluation = scorings.front().evaluation();
  if (evaluation.paths->overall.count == 0) {
    base::refuse_table("there is no measurement after `until` to score");
  }
  evaluation.notes.push_back(
      in_time ? "models were fitted up to " + base::counted(folds, "cut-off time") + " from " +
                    format_time(origins.front(), data.schema.time_form) +
                    " on, and each forecast the stretch up to the next"
              : "the paths were left out in " + base::counted(folds, "fold") +
                    ", and forecast by a model of the others");
  return evaluation;
}

}  // namespace driftline::paths

#include "api/kinds.hpp"
#include "base/errors.hpp"
#include "options/options.hpp"
#include "paths/cross_validation.hpp"
#include "table/dataset/results.hpp"
#include "table/dataset/values.hpp"

namespace driftline {
namespace {

// Returns the snapshots for which `keep` holds.
template <class Keep>
table::Dataset select_groups(const table::Dataset& data, Keep keep) {
  table::Dataset part{
      .schema = data.schema, .starts = {0}, .members = {.rates = data.members.rates}};
  for (std::size_t group = 0; group < data.groups(); ++group) {
    if (!keep(group)) continue;
    for (std::size_t row = data.starts[group]; row < data.starts[group + 1]; ++row) {
      part.times.push_back(data.times[row]);
      part.members.rows.push_back(data.members.rows[row]);
      part.values.insert(part.values.end(), data.row(row).begin(), data.row(row).end());
    }
    part.starts.push_back(part.times.size());
  }
  table::shuffle_snapshots(part);  // A table of these rows would have this order.
  return part;
}

}  // namespace

Evaluation cross_validate(const Table& data, const Options& options,
                          const CrossValidateOptions& request) {
  options::validate(options);
  const table::Dataset whole = table::arrange(data, options.table);
  if (whole.schema.kind == Kind::snapshots) {
    if (request.until || request.rows) {
      base::refuse_option(
          "`until` and `rows` are for paths; of snapshots, each inner time is left out in turn");
    }
    return leave_one_time_out(data, options, request.keep_going);
  }
  options::refuse_unsuited(options, whole.schema);
  if (request.folds < 2) base::refuse_option("`folds` must be at least 2");
  base::Executor executor(options.threads);
  Evaluation evaluation = paths::cross_validate({whole,
                                                 table::parse_until(request.until, whole.schema),
                                                 options.seed,
                                                 executor,
                                                 {.rows = request.rows}},
                                                options, request);
  evaluation.coordinates = whole.schema.coordinates;
  evaluation.notes.insert(evaluation.notes.begin(), whole.notes.begin(), whole.notes.end());
  return evaluation;
}

Evaluation leave_one_time_out(const Table& data, const Options& options,
                              const std::function<bool()>& keep_going) {
  options::validate(options);
  const table::Dataset whole = table::arrange(data, options.table);
  if (whole.schema.kind != Kind::snapshots || whole.groups() < 3) {
    base::refuse_table("leaving one time out takes snapshots at three times or more");
  }
  Evaluation evaluation{.coordinates = whole.schema.coordinates, .notes = whole.notes};
  base::Executor executor(options.threads);
  for (std::size_t out = 1; out + 1 < whole.groups(); ++out) {
    const table::Dataset rest =
        select_groups(whole, [&](std::size_t group) { return group != out; });
    const auto trainer = make_trainer(rest, options, executor);
    trainer->finish(keep_going);
    const table::Dataset pair =
        select_groups(whole, [&](std::size_t group) { return group == out || group + 1 == out; });
    evaluation.snapshots.push_back(
        trainer->model()->evaluate({pair, {}, options.seed, executor}, nullptr).snapshots.front());
  }
  return evaluation;
}

}  // namespace driftline

#include "paths/forecast/path_scores.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "paths/query_walk.hpp"

namespace driftline::paths {
namespace {

// The seasonal naive forecast: the latest value from a whole number of seasons earlier, among the
// rows from `first` up to `end`. Months differ in length, so a row may be off by half a gap.
std::optional<double> season_ago(const table::Dataset& data, std::size_t first, std::size_t end,
                                 std::size_t coordinate, double time, double season,
                                 double spacing) {
  constexpr int k_most_tries = 4;
  if (first == end) return {};
  const std::span<const double> times = std::span(data.times).subspan(first, end - first);
  const double fewest = std::max(1.0, std::ceil((time - times.back() - spacing / 2) / season));
  for (int more = 0; more < k_most_tries; ++more) {
    const double wanted = time - (fewest + more) * season;
    const auto found = std::ranges::lower_bound(times, wanted - spacing / 2);
    if (found == times.end() || *found > wanted + spacing / 2) continue;
    const double value = data.row(first + (found - times.begin()))[coordinate];
    if (!std::isnan(value)) return value;
  }
  return {};
}

}  // namespace

PathScoring::PathScoring(table::Schema schema, double spacing, bool keep_rows)
    : schema_(std::move(schema)),
      spacing_(spacing),
      keep_rows_(keep_rows),
      scorer_(schema_.coordinates.size()) {}

void PathScoring::add(const PathForecaster& model, const table::Dataset& data,
                      std::span<const PathQuery> queries, const Predictions& predictions,
                      std::span<const std::vector<double>> exact) {
  const std::size_t d = predictions.coordinates;
  const double season = model.blend().linear ? model.blend().linear->season() : 0;
  History seen = model.history();
  for (std::size_t q = 0; q < queries.size(); ++q) {
    const PathQuery& query = queries[q];
    std::size_t seen_end = data.starts[query.path];
    const auto score = [&](std::size_t i) {
      const double time = query.times[i];
      const double* values =
          exact.empty() ? data.row(&query.times[i] - data.times.data()).data() : &exact[q][i * d];
      for (std::size_t c = 0; c < d; ++c) {
        if (std::isnan(values[c])) continue;
        const std::span<const double> cell = predictions.at(query.first_row + i, c);
        scoring::Estimate estimate{cell[0], cell[1], cell[2], seen.last(c),
                                   model.profile().mean[c]};
        if (season > 0) {
          estimate.seasonal =
              season_ago(data, data.starts[query.path], seen_end, c, time, season, spacing_);
        }
        scorer_.add(c, seen.lead(time) / spacing_, values[c], estimate);
        if (keep_rows_) {
          rows_.push_back({data.ids[query.path], time, c, values[c], seen.lead(time), estimate});
        }
      }
    };
    seen.restart();
    walk_query(
        data, query, model.profile().spacing, [&](std::size_t row) { seen.reach(data.times[row]); },
        [&](std::size_t row) {
          seen.measure(data.times[row], data.row(row));
          seen_end = row + 1;
        },
        score);
  }
}

void PathScoring::add(const PathScoring& other) {
  scorer_.add(other.scorer_);
  rows_.insert(rows_.end(), other.rows_.begin(), other.rows_.end());
}

Evaluation PathScoring::evaluation() const {
  Evaluation evaluation{.paths = scorer_.scores(schema_.coordinates, spacing_)};
  if (keep_rows_) evaluation.rows = rows_table();
  return evaluation;
}

Table PathScoring::rows_table() const {
  Column ids{schema_.id};
  Column variables{.name = "variable", .labels = schema_.coordinates};
  std::vector<double> times;
  std::array<Column, 6> numbers{
      {{"value"}, {"forecast"}, {"lower"}, {"upper"}, {"residual"}, {"lead"}}};
  for (const auto& [id, time, coordinate, value, lead, estimate] : rows_) {
    if (ids.labels.empty() || ids.labels.back() != id) ids.labels.push_back(id);
    ids.cells.push_back(static_cast<double>(ids.labels.size() - 1));
    variables.cells.push_back(static_cast<double>(coordinate));
    times.push_back(time);
    const std::array cells{value,          estimate.mean,         estimate.lower,
                           estimate.upper, value - estimate.mean, lead};
    for (std::size_t i = 0; i < cells.size(); ++i) numbers[i].cells.push_back(cells[i]);
  }
  Table table{table::time_columns(std::move(times), schema_)};
  if (!schema_.id.empty()) table.columns.insert(table.columns.begin(), std::move(ids));
  table.columns.push_back(std::move(variables));
  std::ranges::move(numbers, std::back_inserter(table.columns));
  return table;
}

}  // namespace driftline::paths

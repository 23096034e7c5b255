// Sampled futures. Each value is a quantile of its own forecast, so the draws agree with the bands
// under every model, and the linear model says which quantiles go together. An equation that
// has all the weight is simulated instead.

#include <algorithm>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "paths/equation/equation_model.hpp"
#include "paths/forecast/asked.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "paths/linear/futures.hpp"
#include "paths/query_walk.hpp"

namespace driftline::paths {
namespace {

// The quantile function is evaluated on this grid of normal scores, and is straight in between.
constexpr double k_widest_score = 4.5;
constexpr int k_grid_points = 73;
constexpr double k_grid_step = 2 * k_widest_score / (k_grid_points - 1);

double value_at(std::span<const double> cell, double score) {
  const double place = (score + k_widest_score) / k_grid_step;
  const int below = static_cast<int>(std::clamp(place, 0.0, k_grid_points - 2.0));
  return cell[1 + below] + (place - below) * (cell[2 + below] - cell[1 + below]);
}

void require_future(const table::Dataset& data, const PathQuery& query, double spacing) {
  const std::optional<std::size_t> last = last_measured(data, query.path, query.inputs_end);
  if (!last || query.times.empty() ||
      base::not_after(data.times[*last], query.times.front(), spacing)) {
    return;
  }
  base::refuse_option(
      "a future cannot start before the last measurement" +
      (data.schema.id.empty() ? "" : " of " + base::in_quotes(data.ids[query.path])) + ", at " +
      format_time(data.times[*last], data.schema.time_form) +
      "; ask for later `times`, use `ahead`, or hide that measurement with `until`");
}

// Numbers the draws from 1, in a column that comes just before the time.
void add_draw_column(Table& table, const table::Dataset& data, const AskedTimes& asked,
                     std::size_t draws) {
  Column column{"draw"};
  while (std::ranges::count(table.columns, column.name, &Column::name) > 0) column.name += '_';
  column.cells.reserve(table.columns.back().cells.size());
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t draw = 1; draw <= draws; ++draw) {
      column.cells.insert(column.cells.end(), asked.of(path).times.size(),
                          static_cast<double>(draw));
    }
  }
  table.columns.insert(table.columns.begin() + (data.schema.id.empty() ? 0 : 1), std::move(column));
}

}  // namespace

Table PathForecaster::sample_paths(const training::Query& query,
                                   const std::vector<double>& times) const {
  const linear::LinearModel& linear = linear_part("sampling");
  const table::Dataset& data = query.data;
  if (query.wanted.draws < 1) base::refuse_option("`draws` must be at least 1");
  const auto draws = static_cast<std::size_t>(query.wanted.draws);
  const AskedTimes asked = future_times(query, times, profile_);
  std::vector<PathQuery> queries(data.groups());
  for (std::size_t path = 0; path < queries.size(); ++path) {
    queries[path] = {path, inputs_end(query, path, profile_.spacing), asked.of(path).times};
    require_future(data, queries[path], profile_.spacing);
  }
  Table table = asked.blank_table(data, data.schema.coordinates, draws);
  add_draw_column(table, data, asked, draws);
  const std::span<Column> columns = std::span(table.columns).last(data.schema.coordinates.size());

  const auto first_draw = [&](const PathQuery& one, std::size_t i, std::size_t c) {
    return &columns[c].cells[asked.first_row(one.path) * draws + asked.of(one.path).places[i]];
  };
  const equation::EquationModel* equation = blend_.members.size() == 1 ? equation_part() : nullptr;
  const auto simulate_path = [&](const PathQuery& one, const Predictions& predictions,
                                 const History& seen) {
    const auto write = [&](std::size_t i, std::size_t c, std::size_t draw,
                           std::span<const double> values) {
      const std::span<const double> cell = predictions.at(one.first_row + i, c);
      const Domain domain = seen.domain(c);
      double* const to = first_draw(one, i, c);
      for (const double value : values) {
        to[draw++ * one.times.size()] =
            cell[1] == cell.back() ? cell[1] : seen.nearest_value(c, domain, value);
      }
    };
    equation->simulate(data, one, draws, base::Random(query.seed, one.path), write);
  };
  const auto draw_path = [&](const PathQuery& one, const Predictions& predictions) {
    History seen = history();
    for (std::size_t row = data.starts[one.path]; row < one.inputs_end; ++row) {
      seen.measure(data.times[row], data.row(row));
    }
    if (equation != nullptr && last_measured(data, one.path, one.inputs_end) &&
        !blend_.needs_linear({&predictions, 1}, one.first_row, one.times.size())) {
      return simulate_path(one, predictions, seen);
    }
    const auto write = [&](std::size_t i, const Eigen::MatrixXd& scores) {
      for (std::size_t c = 0; c < columns.size(); ++c) {
        const std::span<const double> cell = predictions.at(one.first_row + i, c);
        const double* score = scores.col(static_cast<Eigen::Index>(c)).data();
        double* to = first_draw(one, i, c);
        const Domain domain = seen.domain(c);
        const bool known = cell[1] == cell.back();
        for (std::size_t draw = 0; draw < draws; ++draw, to += one.times.size()) {
          *to = known ? cell[1]
                : domain == Domain::binary
                    ? History::yes_or_no(cell[0], score[draw])
                    : seen.nearest_value(c, domain, value_at(cell, score[draw]));
        }
      }
    };
    linear::draw_scores(linear, data, one, query.wanted.draws, base::Random(query.seed, one.path),
                        write);
  };
  std::vector<double> grid(k_grid_points);
  for (int i = 0; i < k_grid_points; ++i) grid[i] = i * k_grid_step - k_widest_score;
  answer(query, queries, grid, [&](std::span<const PathQuery> batch, Predictions& predictions) {
    query.executor.run(static_cast<int>(batch.size()),
                       [&](int i, int) { draw_path(batch[i], predictions); });
  }).write(data.schema, data.ids, profile_.horizon, table.notes);
  return table;
}

}  // namespace driftline::paths

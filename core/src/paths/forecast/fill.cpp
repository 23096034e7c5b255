// Gaps, filled from the measurements on both sides of them.

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "paths/forecast/asked.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "paths/linear/smoother.hpp"

namespace driftline::paths {
namespace {

// Each path's own times, so that the result is the table with its empty cells filled.
AskedTimes own_times(const table::Dataset& data) {
  return {data, [](std::size_t path) { return static_cast<double>(path); },
          [&](double key) {
            const auto path = static_cast<std::size_t>(key);
            return std::vector(data.times.data() + data.starts[path],
                               data.times.data() + data.starts[path + 1]);
          }};
}

// Brings the blend's forecast into the linear smoother's estimate. The last two quantiles of each
// cell are the 90% band.
void join(std::span<const double> forecast, std::span<const double> linear_forecast,
          std::span<double> smoothed) {
  const auto variance = [](std::span<const double> cell) {
    return std::pow(cell.back() - cell[cell.size() - 2], 2) + 1e-300;
  };
  // A band under half as wide shows knowledge that the linear model lacks, which adds its
  // precision.
  const double further = std::max(0.0, 1 / variance(forecast) - 4 / variance(linear_forecast));
  const bool nothing_later =
      std::abs(smoothed[0] - linear_forecast[0]) < 1e-4 * std::sqrt(variance(smoothed)) &&
      variance(smoothed) > 0.999 * variance(linear_forecast);
  const double share = nothing_later ? 1 : further / (further + 1 / variance(smoothed));
  for (std::size_t q = 0; q < smoothed.size(); ++q) {
    smoothed[q] = std::lerp(smoothed[q], forecast[q], share);
  }
}

}  // namespace

Forecast PathForecaster::fill(const training::Query& query,
                              const std::vector<double>& times) const {
  const linear::LinearModel& linear = linear_part("filling gaps");
  if (query.wanted.ahead) {
    base::refuse_option(
        "`ahead` is for forecasts; give `times` to fill, or none for the table's own");
  }
  const table::Dataset& data = query.data;
  const std::size_t d = data.schema.coordinates.size();
  const AskedQuantiles quantiles(data.schema, query.wanted.level, query.wanted.quantiles);
  const AskedTimes asked = times.empty() ? own_times(data) : AskedTimes(data, times);
  Forecast filled{asked.blank_table(data, quantiles.names)};
  std::vector<PathQuery> queries(data.groups());
  for (std::size_t path = 0; path < queries.size(); ++path) {
    queries[path] = {path, inputs_end(query, path, profile_.spacing), asked.of(path).times};
  }

  std::vector<double> scores = quantiles.scores;
  scores.insert(scores.end(), {-k_band_score, k_band_score});
  Blend stretch;
  stretch.calibration = blend_.calibration;
  Caveats caveats;
  in_batches(queries, k_batch_numbers / (d * scores.size()),
             [&](std::span<const PathQuery> batch, std::size_t rows) {
               Predictions smoothed(scores, d, rows);
               linear::smooth(linear, data, batch, query.executor, smoothed);
               stretch.combine({}, smoothed);
               if (!blend_.members.empty()) {
                 Predictions forecast(scores, d, rows);
                 Predictions linear_forecast = forecast;
                 blend_.predict(data, batch, query.executor, forecast);
                 linear.predict(data, batch, query.executor, linear_forecast);
                 stretch.combine({}, linear_forecast);
                 for (std::size_t i = 0; i < rows * d; ++i) {
                   join(forecast.at(i / d, i % d), linear_forecast.at(i / d, i % d),
                        smoothed.at(i / d, i % d));
                 }
               }
               finish(data, batch, query.executor, smoothed);
               const std::span<Column> columns =
                   std::span(filled.table.columns).last(quantiles.names.size());
               const std::size_t width = 1 + quantiles.scores.size();
               for (const PathQuery& one : batch) {
                 for (std::size_t row = one.first_row;
                      const std::size_t place : asked.of(one.path).places) {
                   for (std::size_t i = 0; i < columns.size(); ++i) {
                     columns[i].cells[asked.first_row(one.path) + place] =
                         smoothed.at(row, i / width)[i % width];
                   }
                   ++row;
                 }
               }
               caveats.add(smoothed.caveats);
             });
  caveats.write(data.schema, data.ids, profile_.horizon, filled.notes);
  return filled;
}

}  // namespace driftline::paths

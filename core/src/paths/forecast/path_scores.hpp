#pragma once

#include <span>
#include <vector>

#include "paths/forecast/path_forecaster.hpp"
#include "scoring/path_scorer.hpp"

namespace driftline::paths {

// Scores predictions beside the baselines, and can keep a row for each scored value.
class PathScoring {
 public:
  // `spacing` is the usual gap, to which lead times are resolved.
  PathScoring(table::Schema schema, double spacing, bool keep_rows);

  // The predictions' first two quantiles are the 90% band. They are scored against the table's
  // rows, into which the queries' times must point, or else against each query's `exact` values.
  void add(const PathForecaster& model, const table::Dataset& data,
           std::span<const PathQuery> queries, const Predictions& predictions,
           std::span<const std::vector<double>> exact = {});

  void add(const PathScoring& other);

  [[nodiscard]] Evaluation evaluation() const;

 private:
  struct Row {
    std::string id;
    double time;
    std::size_t coordinate;
    double value;
    double lead;
    scoring::Estimate estimate;
  };

  [[nodiscard]] Table rows_table() const;

  table::Schema schema_;
  double spacing_;
  bool keep_rows_;
  scoring::PathScorer scorer_;
  std::vector<Row> rows_;
};

}  // namespace driftline::paths

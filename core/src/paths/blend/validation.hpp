#pragma once

#include <vector>

#include "paths/blend/blend.hpp"
#include "paths/candidate.hpp"
#include "paths/folds.hpp"

namespace driftline::paths {

// Held-out forecasts of a table's folds, from which a blend gets its weights and its calibration.
class Validation {
 public:
  // The table must outlive this. A fold gives at most `most_queries` forecasts.
  Validation(const table::Dataset& data, const std::vector<Fold>& folds, double horizon,
             std::size_t most_queries);

  // Those of all folds, with their rows in the predictions below.
  [[nodiscard]] const std::vector<PathQuery>& queries() const { return queries_; }

  // Predictions of zero, laid out as this validation's are. The first two scores are the 90%
  // band's.
  [[nodiscard]] Predictions blank() const;

  // Forecasts each fold's held-out rows with that fold's model.
  [[nodiscard]] Predictions predict(const PathModels& models, base::Executor& executor) const;

  // The weight of `other`, for each coordinate, in a blend with `so_far`. It is the least-squares
  // weight, shrunk towards `prior` by its standard error, and exactly 0 or 1 if it comes near
  // either.
  [[nodiscard]] std::vector<double> weigh(const Predictions& other, const Predictions& so_far,
                                          double prior) const;

  // The squared error of `other` over that of `reference`, as a geometric mean over coordinates.
  [[nodiscard]] double error_ratio(const Predictions& other, const Predictions& reference) const;

  [[nodiscard]] std::vector<Calibration> calibrate(const Predictions& predictions) const;

 private:
  // Calls `use(cluster, row of the predictions, value)` for each held-out value of a coordinate.
  template <class Use>
  void each_value(std::size_t coordinate, Use use) const;

  const table::Dataset& data_;
  std::vector<PathQuery> queries_;
  std::vector<std::size_t> fold_ends_;  // These are places in `queries_`.
  // Errors in one cluster, a subject or a stretch of a series, are not independent. Each row has
  // one.
  std::vector<std::size_t> clusters_;
  std::size_t cluster_count_ = 0;
};

}  // namespace driftline::paths

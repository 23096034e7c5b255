#pragma once

#include <memory>
#include <optional>

#include "paths/folds.hpp"
#include "paths/linear/fitting/coordinate_fit.hpp"

namespace driftline::paths::linear {

// Fits the linear model of a table, a few coordinates at a time. It needs no held-out data.
class LinearFit {
 public:
  // The table must outlive this. `iterations` bounds each optimisation.
  LinearFit(const table::Dataset& data, const DataStats& stats, const std::vector<Domain>& domains,
            int iterations);

  [[nodiscard]] int steps() const;
  void step(int index, base::Executor& executor);

  // After the last step: the model of a fold's training rows, or with no fold, of the whole table.
  // The shared effects are estimated from at most about `most_values` of each coordinate.
  [[nodiscard]] std::shared_ptr<const LinearModel> model(const Fold* fold, std::size_t most_values,
                                                         base::Executor& executor) const;

  // After the last step: the cells that the fit left out.
  [[nodiscard]] std::set<WildCell> wild_cells() const;

 private:
  [[nodiscard]] const table::Dataset& channels() const { return separated_ ? *separated_ : data_; }
  [[nodiscard]] Observations observe(std::size_t channel, const Fold* fold,
                                     std::size_t most_values) const;
  [[nodiscard]] Eigen::MatrixXd correlation_root(const LinearModel& model,
                                                 base::Executor& executor) const;

  const table::Dataset& data_;
  LinearModel shared_;  // This has the parts that are the same for every coordinate.
  std::optional<table::Dataset> separated_;
  std::vector<std::size_t> order_;  // The paths are sampled in this random order.
  std::vector<CoordinatePlan> plans_;
  std::vector<std::optional<CoordinateFit>> fits_;
};

}  // namespace driftline::paths::linear

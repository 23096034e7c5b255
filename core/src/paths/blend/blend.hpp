#pragma once

#include <memory>
#include <vector>

#include "paths/linear/linear_model.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths {

struct Member {
  std::shared_ptr<const PathModel> model;
  std::vector<double> weights;  // It has one for each coordinate.
  // This is its held-out squared error over the linear model's. The lower it is, the further the
  // member is trusted outside what it was trained on. With 0, it is trusted everywhere.
  double error_ratio = 0;
};

// Stretches a coordinate's quantiles about its mean, so that held-out values fall where they
// should.
struct Calibration {
  double width = 1;
  double tail = 0;  // Past the 90% band, the stretch grows by this for each unit of normal score.
};

// A weighted mean of path models, quantile by quantile. The linear model takes the weight that the
// members leave, and more where a question is new to them. Every fitted model of paths is a blend,
// if only of one: the linear model is there even with no weight, to join forecasts into futures.
class Blend final : public PathModel {
 public:
  [[nodiscard]] static Blend load(const storage::ModelFile& file, const table::Schema& schema);

  [[nodiscard]] std::string_view type() const override;
  void save(storage::ModelFile& file) const override;
  void describe(const table::Schema& schema, ModelInfo& info) const override;
  void predict(const table::Dataset& data, std::span<const PathQuery> queries,
               base::Executor& executor, Predictions& out) const override;
  [[nodiscard]] std::unique_ptr<PathFilter> filter() const override;

  [[nodiscard]] double linear_weight(std::size_t coordinate) const;

  // Blends the members' predictions, in order, with the linear model's that `out` holds.
  void combine(std::span<const Predictions> parts, Predictions& out) const;

  // Whether these rows of the members' predictions leave any weight to the linear model.
  [[nodiscard]] bool needs_linear(std::span<const Predictions> parts, std::size_t first_row,
                                  std::size_t rows) const;

  std::shared_ptr<const linear::LinearModel> linear;  // It is null in previews and in older files.
  std::vector<Member> members;
  std::vector<Calibration> calibration;  // It has one for each coordinate.

 private:
  [[nodiscard]] bool weighs_linear() const;
};

}  // namespace driftline::paths

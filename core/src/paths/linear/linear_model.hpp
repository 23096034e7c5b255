#pragma once

#include <string>
#include <vector>

#include "paths/linear/channel.hpp"
#include "paths/linear/factors.hpp"
#include "paths/linear/structure/transform.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths::linear {

// What a fit found in one coordinate, for telling the user. Periods are in the clock's units.
struct Findings {
  std::vector<double> seasons;
  double cycle = 0;       // This is a damped cycle's period, or 0.
  int trend = 0;          // It is 1 for rising and -1 for falling.
  bool course = false;    // The paths share a course.
  bool response = false;  // The values respond to events.
};

struct ScaledChannel {
  Transform transform;
  Channel channel;
  double weight = 1;
  double fill_weight = 1;  // Between measurements, the likelihood alone weighs the scales.
  double smearing = 1;     // This multiplies a forecast's mean, where errors are not Gaussian.
};

// A coordinate's forecast is the weighted mean of those on its scales, quantile by quantile.
struct CoordinateModel {
  std::vector<ScaledChannel> scales;  // The likeliest comes first.
  Findings findings;
};

// The continuous-time linear Gaussian state-space model. Each coordinate is filtered by itself,
// after any factors that many of them share have been taken out.
class LinearModel final : public PathModel {
 public:
  static constexpr std::string_view k_type = "linear";

  [[nodiscard]] static std::shared_ptr<const LinearModel> load(const storage::ModelFile& file,
                                                               const table::Schema& schema);

  [[nodiscard]] std::string_view type() const override { return k_type; }
  void save(storage::ModelFile& file) const override;
  void describe(const table::Schema& schema, ModelInfo& info) const override;
  void predict(const table::Dataset& data, std::span<const PathQuery> queries,
               base::Executor& executor, Predictions& out) const override;
  [[nodiscard]] std::unique_ptr<PathFilter> filter() const override;

  // The length of the shortest season that was found, in the data's units, or 0.
  [[nodiscard]] double season() const;

  Clock clock;
  double spacing = 1;  // This is the usual gap, in the data's units.
  InputLayout layout;
  std::vector<CoordinateModel> coordinates;
  Factors factors;
  std::vector<ScaledChannel> factor_channels;
  // This times its transpose is the correlation of the coordinates' noise. It is empty for none.
  Eigen::MatrixXd correlation_root;
};

}  // namespace driftline::paths::linear

#pragma once

#include "api/forecaster.hpp"
#include "paths/jump_ode.hpp"
#include "scoring/path_scorer.hpp"

namespace driftline {

class PathForecaster final : public Forecaster,
                             public std::enable_shared_from_this<PathForecaster> {
 public:
  PathForecaster(Origin origin, JumpOde model)
      : Forecaster(std::move(origin)), model_(std::move(model)) {}

  void save(ModelFile& file) const override { model_.save(file); }
  [[nodiscard]] ModelInfo info() const override;
  [[nodiscard]] Forecast forecast(const Dataset& data, const std::vector<double>& times,
                                  std::optional<double> until,
                                  const ForecastOptions& options) const override;
  [[nodiscard]] Evaluation evaluate(const Dataset& data, std::optional<double> until,
                                    const EvaluateOptions& options) const override;
  [[nodiscard]] std::unique_ptr<Tracker> track() const override;

  [[nodiscard]] const JumpOde& model() const { return model_; }

 private:
  JumpOde model_;
};

// Writes one row of a forecast's last columns.
void write_estimates(std::span<const Estimate> estimates, Table& table, std::size_t row);

}  // namespace driftline

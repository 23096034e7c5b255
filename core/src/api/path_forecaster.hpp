#pragma once

#include "paths/jump_ode/model/jump_ode.hpp"
#include "scoring/path_scorer.hpp"
#include "training/forecaster.hpp"

namespace driftline {

class PathForecaster final : public training::Forecaster,
                             public std::enable_shared_from_this<PathForecaster> {
 public:
  PathForecaster(training::Origin origin, paths::JumpOde model)
      : training::Forecaster(std::move(origin)), model_(std::move(model)) {}

  void save(storage::ModelFile& file) const override { model_.save(file); }
  [[nodiscard]] ModelInfo info() const override;
  [[nodiscard]] Forecast forecast(const training::Query& query,
                                  const std::vector<double>& times) const override;
  [[nodiscard]] Evaluation evaluate(const training::Query& query,
                                    const scoring::Truth* truth) const override;
  [[nodiscard]] std::unique_ptr<Tracker> track() const override;

  [[nodiscard]] const paths::JumpOde& model() const { return model_; }

 private:
  paths::JumpOde model_;
};

// Writes one row of a forecast's last columns.
void write_estimates(std::span<const scoring::Estimate> estimates, Table& table, std::size_t row);

}  // namespace driftline

#pragma once

#include "paths/jump_ode/input_guard.hpp"
#include "paths/jump_ode/model/components.hpp"
#include "paths/jump_ode/time_warp.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths::jump_ode {

// A neural jump ODE as a path model.
class JumpOdeModel final : public PathModel {
 public:
  static constexpr std::string_view k_type = "jump-ode";

  JumpOdeModel(JumpOde networks, TimeWarp warp, InputLimits limits)
      : networks(std::move(networks)), warp(std::move(warp)), limits(std::move(limits)) {}

  [[nodiscard]] static std::shared_ptr<const JumpOdeModel> load(const storage::ModelFile& file,
                                                                const table::Schema& schema);

  [[nodiscard]] std::string_view type() const override { return k_type; }
  [[nodiscard]] bool keeps_measurements() const override {
    return components(networks.shape).traits().state_holds_forecast;
  }
  void save(storage::ModelFile& file) const override;
  void describe(const table::Schema& schema, ModelInfo& info) const override;
  void predict(const table::Dataset& data, std::span<const PathQuery> queries,
               base::Executor& executor, Predictions& out) const override;
  [[nodiscard]] std::unique_ptr<PathFilter> filter() const override;

  JumpOde networks;
  TimeWarp warp;  // The networks know only the warped time.
  InputLimits limits;
};

}  // namespace driftline::paths::jump_ode

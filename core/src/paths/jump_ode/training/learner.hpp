#pragma once

#include <memory>

#include "paths/jump_ode/training/loss.hpp"
#include "paths/jump_ode/training/window_sampler.hpp"

namespace driftline::paths::jump_ode {

class PathLearner final : public training::Learner {
 public:
  PathLearner(const table::Dataset& data, TrainingConfig config, const Fold& fold,
              base::Executor& executor);

  [[nodiscard]] training::TrainingPlan plan() const override { return config_.plan; }
  double learn(int step, double lr_scale) override;
  double validate() override;
  [[nodiscard]] base::StateViews weights() override;
  [[nodiscard]] base::StateViews state() override;
  void restored() override;

  // Returns a model with these weights, and with uncalibrated bands.
  [[nodiscard]] JumpOde model(const base::State& weights) const;

  [[nodiscard]] const WindowSampler& windows() const { return windows_; }

 private:
  struct Workspace {
    Workspace(const JumpOde& model, const ScaledRows& rows)
        : schedule(model, rows), rollout(model) {}
    Schedule schedule;
    Rollout rollout;
    std::vector<PathState> paths;
  };
  using Workspaces = std::vector<std::unique_ptr<Workspace>>;

  Workspace& workspace(Workspaces& workspaces, int worker, const JumpOde& model);
  void pick_windows(int step);
  LossSums learn_shard(int step, int shard, int shards, const PerClass& weights, Workspace& space);
  [[nodiscard]] float adjoint_decay() const;
  void average(int step);

  TrainingConfig config_;
  JumpOde model_;
  JumpOde averaged_;  // This running mean of the weights is what validates and is kept.
  WindowSampler windows_;
  base::Executor& executor_;
  nn::Optimiser optimiser_;
  nn::Optimiser band_optimiser_;
  ClassWeights class_weights_;

  Workspaces learning_spaces_;
  Workspaces validating_spaces_;
  std::vector<nn::Floats> gradients_;
  std::vector<nn::Floats> band_gradients_;
  std::vector<LossSums> sums_;
  std::vector<std::uint32_t> order_;  // This is the order of the windows in `epoch_`.
  std::optional<std::uint64_t> epoch_;
  std::vector<std::uint32_t> picked_;
};

}  // namespace driftline::paths::jump_ode

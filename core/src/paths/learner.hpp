#pragma once

#include <memory>

#include "paths/episodes.hpp"
#include "paths/loss.hpp"

namespace driftline {

class PathLearner final : public Learner {
 public:
  PathLearner(const Dataset& data, const Options& options);

  [[nodiscard]] TrainingPlan plan() const override { return recipe_.plan; }
  double learn(int step, double caution) override;
  double validate() override;
  [[nodiscard]] StateViews weights() override;
  [[nodiscard]] StateViews state() override;
  void restored() override;

  // A model with some step's `weights`, and uncalibrated bands.
  [[nodiscard]] JumpOde model(std::span<const float> weights) const;

  [[nodiscard]] const Episodes& episodes() const { return episodes_; }
  [[nodiscard]] Threads& threads() { return threads_; }

 private:
  struct Workspace {
    Workspace(const JumpOde& model, const ScaledRows& rows) : script(model, rows), rollout(model) {}
    Script script;
    Rollout rollout;
    std::vector<Lane> lanes;
  };
  using Workspaces = std::vector<std::unique_ptr<Workspace>>;

  Workspace& workspace(Workspaces& workspaces, int worker, const JumpOde& model);
  void pick_episodes(int step);
  LossSums learn_shard(int step, int shard, int shards, const PerClass& weights, Workspace& space);
  void average(int step);

  Recipe recipe_;
  JumpOde model_;
  JumpOde averaged_;  // of recent steps' weights: this is what validates and is kept
  Episodes episodes_;
  Threads threads_;
  Optimiser optimiser_;
  Optimiser band_optimiser_;
  ClassWeights class_weights_;

  Workspaces learning_spaces_;
  Workspaces validating_spaces_;
  std::vector<Floats> gradients_;
  std::vector<Floats> band_gradients_;
  std::vector<LossSums> sums_;
  std::vector<std::uint32_t> order_;  // of the episodes in `epoch_`
  std::optional<std::uint64_t> epoch_;
  std::vector<std::uint32_t> picked_;
};

}  // namespace driftline

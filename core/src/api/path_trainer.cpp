#include "api/kinds.hpp"
#include "api/path_forecaster.hpp"
#include "paths/jump_ode/training/held_out.hpp"
#include "paths/jump_ode/training/learner.hpp"

namespace driftline {
namespace {

class PathTrainer final : public training::Trainer {
 public:
  PathTrainer(const table::Dataset& data, const training::Origin& origin, base::Executor& executor)
      : origin_(origin),
        executor_(executor),
        learner_(data, origin.options, executor),
        loop_(learner_) {}

  bool step() override { return loop_.step(); }
  [[nodiscard]] Progress progress() const override { return loop_.progress(); }
  void save(storage::ModelFile& checkpoint) override { loop_.save(checkpoint); }
  void load(const storage::ModelFile& checkpoint) override { loop_.load(checkpoint); }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> model() override {
    return std::make_shared<PathForecaster>(origin_, calibrated(loop_.best_weights()));
  }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> preview() override {
    return std::make_shared<PathForecaster>(origin_, learner_.model(learner_.weights().copy()));
  }

  [[nodiscard]] Summary summary() override {
    Summary summary = loop_.summary();
    summary.held_out = score_held_out(loop_.best_weights());
    return summary;
  }

 private:
  [[nodiscard]] Evaluation score_held_out(const base::State& weights) {
    Evaluation evaluation{.paths = paths::score_held_out(calibrated(weights), learner_.windows(),
                                                         origin_.schema.coordinates, executor_)};
    if (!learner_.windows().holds_out()) {
      evaluation.notes.emplace_back(
          "nothing was held out, so these scores are of the training data");
    } else {
      evaluation.notes.emplace_back(
          "the held-out data chose the weights and sized the bands, and a value counts once for "
          "each cut-off time that it is forecast from");
    }
    return evaluation;
  }

  // A fit's model and its summary ask for the same weights, one after the other.
  const paths::JumpOde& calibrated(const base::State& weights) {
    if (!calibrated_ || weights != calibrated_weights_) {
      paths::JumpOde model = learner_.model(weights);
      paths::calibrate_bands(model, learner_.windows(), executor_);
      calibrated_ = std::move(model);
      calibrated_weights_ = weights;
    }
    return *calibrated_;
  }

  training::Origin origin_;
  base::Executor& executor_;
  paths::PathLearner learner_;
  training::TrainingLoop loop_;
  std::optional<paths::JumpOde> calibrated_;
  base::State calibrated_weights_;
};

}  // namespace

std::unique_ptr<training::Trainer> train_paths(const table::Dataset& data,
                                               const training::Origin& origin,
                                               base::Executor& executor) {
  return std::make_unique<PathTrainer>(data, origin, executor);
}

}  // namespace driftline

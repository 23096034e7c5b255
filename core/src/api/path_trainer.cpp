#include "api/kinds.hpp"
#include "api/path_forecaster.hpp"
#include "paths/jump_ode/training/held_out.hpp"
#include "paths/jump_ode/training/learner.hpp"

namespace driftline {
namespace {

class PathTrainer final : public training::Trainer {
 public:
  PathTrainer(const table::Dataset& data, const training::Origin& origin)
      : origin_(origin), learner_(data, origin.options) {}

  training::Learner& learner() override { return learner_; }

  std::shared_ptr<const training::Forecaster> forecaster(std::span<const float> weights,
                                                         bool draft) override {
    return std::make_shared<PathForecaster>(origin_,
                                            draft ? learner_.model(weights) : calibrated(weights));
  }

  Evaluation score_held_out(std::span<const float> weights) override {
    Evaluation evaluation{.paths = paths::score_held_out(calibrated(weights), learner_.windows(),
                                                         origin_.schema.coordinates,
                                                         learner_.threads())};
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

 private:
  // A fit's model and its summary ask for the same weights, one after the other.
  const paths::JumpOde& calibrated(std::span<const float> weights) {
    if (!calibrated_ || !std::ranges::equal(weights, calibrated_weights_)) {
      paths::JumpOde model = learner_.model(weights);
      paths::calibrate_bands(model, learner_.windows(), learner_.threads());
      calibrated_ = std::move(model);
      calibrated_weights_.assign(weights.begin(), weights.end());
    }
    return *calibrated_;
  }

  training::Origin origin_;
  paths::PathLearner learner_;
  std::optional<paths::JumpOde> calibrated_;
  std::vector<float> calibrated_weights_;
};

}  // namespace

std::unique_ptr<training::Trainer> train_paths(const table::Dataset& data,
                                               const training::Origin& origin) {
  return std::make_unique<PathTrainer>(data, origin);
}

}  // namespace driftline

#include "api/kinds.hpp"
#include "api/path_forecaster.hpp"
#include "paths/held_out.hpp"
#include "paths/learner.hpp"

namespace driftline {
namespace {

class PathTrainer final : public Trainer {
 public:
  PathTrainer(const Dataset& data, const Origin& origin)
      : origin_(origin), learner_(data, origin.options) {}

  Learner& learner() override { return learner_; }

  std::shared_ptr<const Forecaster> forecaster(std::span<const float> weights,
                                               bool draft) override {
    return std::make_shared<PathForecaster>(origin_,
                                            draft ? learner_.model(weights) : calibrated(weights));
  }

  Evaluation score_held_out(std::span<const float> weights) override {
    Evaluation evaluation{
        .paths = driftline::score_held_out(calibrated(weights), learner_.episodes(),
                                           origin_.schema.coordinates, learner_.threads())};
    if (!learner_.episodes().holds_out()) {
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
  const JumpOde& calibrated(std::span<const float> weights) {
    if (!calibrated_ || !std::ranges::equal(weights, calibrated_weights_)) {
      JumpOde model = learner_.model(weights);
      calibrate_bands(model, learner_.episodes(), learner_.threads());
      calibrated_ = std::move(model);
      calibrated_weights_.assign(weights.begin(), weights.end());
    }
    return *calibrated_;
  }

  Origin origin_;
  PathLearner learner_;
  std::optional<JumpOde> calibrated_;
  std::vector<float> calibrated_weights_;
};

}  // namespace

std::unique_ptr<Trainer> train_paths(const Dataset& data, const Origin& origin) {
  return std::make_unique<PathTrainer>(data, origin);
}

}  // namespace driftline

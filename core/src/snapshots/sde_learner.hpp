#pragma once

#include <memory>
#include <span>
#include <vector>

#include "driftline/options.hpp"
#include "nn/optimiser.hpp"
#include "snapshots/training_points.hpp"
#include "training/training_loop.hpp"

namespace driftline::snapshots {

// What both methods share: the SDEs in training, and how held-out points judge them.
class SdeLearner : public training::Learner {
 public:
  SdeLearner(const table::Dataset& data, const Normalisation& normalisation, const Options& options,
             base::Executor& executor);

  [[nodiscard]] training::TrainingPlan plan() const override;
  double validate() override;
  [[nodiscard]] bool holds_out() const override { return !refitting_; }
  [[nodiscard]] base::StateViews weights() override;
  [[nodiscard]] base::StateViews state() override;
  void restored() override;

  // The leading SDE among `weights`, which are a copy of `weights()` at some step.
  [[nodiscard]] sde::Sde model(const base::State& weights) const;

  // The same, but as it was before it trained on the held-out points, if it has.
  [[nodiscard]] sde::Sde judged_model(const base::State& weights) const;
  [[nodiscard]] static bool refitted(const base::State& weights) {
    return weights.numbers.at("refitting") != 0;
  }

  // The snapshots that validation scores: all that have held-out points, up to a number.
  [[nodiscard]] const std::vector<int>& judged() const { return judged_; }
  [[nodiscard]] const TrainingPoints& population() const { return population_; }

 protected:
  // To the option `steps`, or else to this count sized by `effort`.
  void set_steps(int standard);

  // Makes the leader the simplest SDE that the held-out points cannot tell from the best.
  void choose();

  // From now on the held-out points train too.
  void start_refit();

  // One optimiser step along the shards' gradients. False if they are not finite.
  bool descend(std::size_t index, std::span<nn::Floats> gradients, double rate);
  void add_optimisers(const nn::OptimiserSettings& settings);

  Options options_;
  TrainingPoints population_;
  std::vector<sde::Sde> sdes_;
  base::Executor& executor_;
  int steps_ = 0;
  int leader_ = 0;  // an index into `sdes_`

 private:
  struct Judgement {
    double loss = 0;
    std::vector<double> scores;  // one a point
  };
  [[nodiscard]] Judgement judge(const sde::Sde& sde, int simulated) const;

  std::vector<std::unique_ptr<nn::Optimiser>> optimisers_;
  std::vector<int> judged_;
  sde::MeanPath judged_path_, whole_path_;
  bool refitting_ = false;
  double judged_loss_ = 0;
  nn::Floats judged_weights_;
};

}  // namespace driftline::snapshots

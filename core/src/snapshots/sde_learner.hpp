#pragma once

#include <memory>
#include <span>
#include <vector>

#include "driftline/options.hpp"
#include "nn/optimiser.hpp"
#include "snapshots/data/training_points.hpp"
#include "training/training_loop.hpp"

namespace driftline::snapshots {

// Both methods share this part, which holds the SDEs in training, and judges them on held-out
// points.
class SdeLearner : public training::Learner {
 public:
  SdeLearner(TrainingPoints population, const PreparedTable& prepared, const Options& options,
             base::Executor& executor);

  [[nodiscard]] training::TrainingPlan plan() const override;
  double validate() override;
  [[nodiscard]] bool holds_out() const override { return !refitting_; }
  [[nodiscard]] base::StateViews weights() override;
  [[nodiscard]] base::StateViews state() override;
  void restored() override;

  // Returns the leading SDE among `weights`, which are a copy of `weights()` at some iteration.
  [[nodiscard]] sde::Sde model(const base::State& weights) const;

  // Returns that SDE as it was before it trained on the held-out points, if it has.
  [[nodiscard]] sde::Sde judged_model(const base::State& weights) const;
  [[nodiscard]] static bool refitted(const base::State& weights) {
    return weights.numbers.at("refitting") != 0;
  }

  // A place is one snapshot of one condition.
  struct Place {
    const Series* series;
    int snapshot;
  };

  // Validation scores all the snapshots that have held-out points, up to a number.
  [[nodiscard]] const std::vector<Place>& judged() const { return judged_; }

 protected:
  // Sets the number of iterations to the option `steps`, or else to this count sized by `effort`.
  void set_steps(int standard);

  // Makes the leader the simplest SDE that the held-out points cannot tell from the best.
  void choose();

  // From now on the held-out points train too.
  void start_refit();

  // Does one iteration along the shards' gradients. Returns false if they are not finite.
  bool descend(std::size_t index, std::span<nn::Floats> gradients, double rate);
  void add_optimisers(const nn::OptimiserSettings& settings);

  Options options_;
  TrainingPoints population_;
  std::vector<sde::Sde> sdes_;
  base::Executor& executor_;
  int steps_ = 0;
  int leader_ = 0;  // This is an index into `sdes_`.

 private:
  struct Judgement {
    double loss = 0;
    std::vector<double> scores;  // There is one for each observed point.
  };
  [[nodiscard]] Judgement judge(const sde::Sde& sde, int simulated) const;
  [[nodiscard]] std::vector<double> judge(const sde::Sde& sde, const Place& place, int count) const;

  std::vector<std::unique_ptr<nn::Optimiser>> optimisers_;
  std::vector<Place> judged_;
  sde::MeanPath judged_path_, whole_path_;
  bool refitting_ = false;
  double judged_loss_ = 0;
  nn::Floats judged_weights_;
};

}  // namespace driftline::snapshots

#pragma once

#include <memory>
#include <span>
#include <vector>

#include "driftline/options.hpp"
#include "model/training_loop.hpp"
#include "net/optimiser.hpp"
#include "snapshots/training_points.hpp"

namespace driftline {

// What both methods share: the SDEs in training, and how held-out points judge them.
class SdeLearner : public Learner {
 public:
  SdeLearner(const Dataset& data, const Frame& frame, const Options& options);

  [[nodiscard]] TrainingPlan plan() const override;
  double validate() override;
  [[nodiscard]] StateViews weights() override;
  [[nodiscard]] StateViews state() override;
  void restored() override;

  // The leading SDE among `weights`, which are `flatten(weights())` of some step.
  [[nodiscard]] Sde model(std::span<const float> weights) const;

  // The same, but as it was before it trained on the held-out points, if it has.
  [[nodiscard]] Sde judged_model(std::span<const float> weights) const;
  [[nodiscard]] static bool refitted(std::span<const float> weights) { return weights[1] != 0; }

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
  bool descend(std::size_t index, std::span<Floats> gradients, double rate, Threads& threads);
  void add_optimisers(const OptimiserSettings& settings);

  Options options_;
  TrainingPoints population_;
  std::vector<Sde> sdes_;
  Threads threads_;
  int steps_ = 0;
  float leader_ = 0;  // an index, held as the state is

 private:
  struct Judgement {
    double loss = 0;
    std::vector<double> scores;  // one a point
  };
  [[nodiscard]] Judgement judge(const Sde& sde, int simulated) const;

  std::vector<std::unique_ptr<Optimiser>> optimisers_;
  std::vector<int> judged_;
  MeanPath judged_path_, whole_path_;
  float refitting_ = 0;
  float judged_loss_ = 0;
  Floats judged_weights_;
};

}  // namespace driftline

#pragma once

#include "base/state.hpp"
#include "driftline/reports.hpp"
#include "storage/model_file.hpp"

namespace driftline::training {

struct TrainingPlan {
  int steps = 0;
  int validate_every = 1;
  int patience = 0;  // Training stops after this many iterations without a gain; 0 is never.
  // Later weights are kept unless they validate worse than the best by this share. Otherwise the
  // held-out sample's own noise would pick early, less settled weights.
  double tolerance = 0;
  // From this iteration on, a plateau of the held-out loss shortens the training; 0 is never.
  int plateau_from = 0;
};

// What one kind of model gives the training loop. All that a step depends on must be in `state`,
// or follow from the seed and the step's number: then going back and resuming are exact.
class Learner {
 public:
  virtual ~Learner() = default;

  [[nodiscard]] virtual TrainingPlan plan() const = 0;

  // Does the iteration at this place in the plan, at `lr_scale` times the usual rate. Returns the
  // batch's loss, or NaN if it failed.
  virtual double learn(int step, double lr_scale) = 0;

  // Returns the held-out loss of `weights`, which is never negative.
  virtual double validate() = 0;

  // Whether the data behind `validate` are still kept out of training. Once they train too, the
  // loss can show divergence but cannot rank weights, so the loop keeps the latest.
  [[nodiscard]] virtual bool holds_out() const { return true; }

  // Lists the variables that a model is made from.
  [[nodiscard]] virtual base::StateViews weights() = 0;

  // Lists everything that learning changes, including the weights and the optimiser's memory.
  [[nodiscard]] virtual base::StateViews state() = 0;

  // Called after the loop has overwritten `state`.
  virtual void restored() = 0;
};

// Steps a learner, keeps its best weights, and goes back when it diverges.
class TrainingLoop {
 public:
  explicit TrainingLoop(Learner& learner);

  // Does one iteration. Returns false once training has ended. Throws `diverged` if it never got
  // anywhere.
  bool step();

  [[nodiscard]] Progress progress() const;

  // The learner's weights as they were at the best step.
  [[nodiscard]] const base::State& best_weights() const { return best_weights_; }

  // The caller adds how the table was read, and the held-out scores.
  [[nodiscard]] Summary summary() const;

  void save(storage::ModelFile& checkpoint);
  void load(const storage::ModelFile& checkpoint);

 private:
  [[nodiscard]] base::StateViews counters();
  void validate();
  void watch_for_plateau();
  void go_back();
  [[nodiscard]] int planned_step() const;
  [[nodiscard]] int last_step() const;
  [[nodiscard]] bool stalled() const;
  [[nodiscard]] bool ended() const;

  Learner& learner_;
  TrainingPlan plan_;
  int step_ = 0;
  int recoveries_ = 0;
  double loss_ = 0;

  bool validated_ = false;
  double untrained_loss_ = 0;
  double latest_loss_ = 0;
  double lowest_loss_ = 0;

  int marked_step_ = 0;  // The lowest loss is compared each time that the iterations double.
  double marked_loss_ = 0;
  int plateau_step_ = 0;

  int best_step_ = 0;
  base::State best_weights_;
  int good_step_ = 0;
  base::State good_state_;
};

}  // namespace driftline::training

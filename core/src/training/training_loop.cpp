#include "training/training_loop.hpp"

#include <algorithm>
#include <cmath>

#include "driftline/error.hpp"

namespace driftline::training {
namespace {

// Each recovery takes the rate down to this share, so the last try is at about a millionth.
constexpr double k_recovery_lr_scale = 0.3;
constexpr int k_most_recoveries = 12;

// A held-out loss this many times the untrained model's is divergence, even if finite.
constexpr double k_diverged = 30;

// A loss that keeps this share when the iterations double is mostly noise that no model explains.
// What is left to gain comes from letting the rate fall, so the rest of the plan is taken in
// strides.
constexpr double k_plateau_share = 0.85;
constexpr int k_plateau_stride = 3;

}  // namespace

TrainingLoop::TrainingLoop(Learner& learner)
    : learner_(learner),
      plan_(learner.plan()),
      best_weights_(learner.weights().copy()),
      good_state_(learner.state().copy()) {}

bool TrainingLoop::step() {
  if (ended()) return false;
  if (!validated_) {
    untrained_loss_ = latest_loss_ = lowest_loss_ = learner_.validate();
    if (!std::isfinite(untrained_loss_)) {
      throw Error(ErrorCode::diverged, "the untrained model's loss is not finite");
    }
    validated_ = true;
  }
  const double loss = learner_.learn(planned_step(), std::pow(k_recovery_lr_scale, recoveries_));
  if (!std::isfinite(loss)) {
    go_back();
  } else {
    ++step_;
    loss_ += (loss - loss_) / std::min(step_, 30);
    if (step_ % plan_.validate_every == 0 || step_ == last_step()) validate();
  }
  return !ended();
}

void TrainingLoop::validate() {
  const double loss = learner_.validate();
  if (!(loss <= k_diverged * std::max(untrained_loss_, 0.1))) return go_back();
  latest_loss_ = loss;
  lowest_loss_ = std::min(lowest_loss_, loss);
  good_step_ = step_;
  good_state_ = learner_.state().copy();
  if (!learner_.holds_out() || loss <= lowest_loss_ * (1 + plan_.tolerance)) {
    best_step_ = step_;
    best_weights_ = learner_.weights().copy();
  }
  watch_for_plateau();
}

void TrainingLoop::watch_for_plateau() {
  if (plan_.plateau_from == 0 || plateau_step_ > 0 || step_ < 2 * marked_step_) return;
  if (marked_step_ > 0 && step_ >= plan_.plateau_from &&
      lowest_loss_ > k_plateau_share * marked_loss_) {
    plateau_step_ = step_;
  }
  marked_step_ = step_;
  marked_loss_ = lowest_loss_;
}

int TrainingLoop::planned_step() const {
  return plateau_step_ > 0 ? plateau_step_ + k_plateau_stride * (step_ - plateau_step_) : step_;
}

int TrainingLoop::last_step() const {
  return plateau_step_ > 0 ? plateau_step_ + (plan_.steps - plateau_step_) / k_plateau_stride
                           : plan_.steps;
}

void TrainingLoop::go_back() {
  learner_.state().assign(good_state_);
  learner_.restored();
  step_ = good_step_;
  loss_ = latest_loss_;
  if (++recoveries_ >= k_most_recoveries && best_step_ == 0) {
    throw Error(ErrorCode::diverged,
                "training diverged at every learning rate tried; lower `learning_rate` or `step`");
  }
}

bool TrainingLoop::stalled() const {
  return plan_.patience > 0 && good_step_ - best_step_ >= plan_.patience;
}

bool TrainingLoop::ended() const {
  return step_ >= last_step() || stalled() || recoveries_ >= k_most_recoveries;
}

Progress TrainingLoop::progress() const {
  return {step_, last_step(), loss_, validated_ ? std::optional(latest_loss_) : std::nullopt};
}

Summary TrainingLoop::summary() const {
  const char* stopped = step_ >= plan_.steps   ? "it took all its steps"
                        : step_ >= last_step() ? "the held-out loss levelled off"
                        : stalled()            ? "the held-out loss stopped improving"
                        : ended()              ? "it kept diverging"
                                               : "it was interrupted";
  return {.steps = step_, .best_step = best_step_, .recoveries = recoveries_, .stopped = stopped};
}

base::StateViews TrainingLoop::counters() {
  base::StateViews views;
  views.add("step", step_);
  views.add("recoveries", recoveries_);
  views.add("best_step", best_step_);
  views.add("good_step", good_step_);
  views.add("marked_step", marked_step_);
  views.add("marked_loss", marked_loss_);
  views.add("plateau_step", plateau_step_);
  views.add("validated", validated_);
  views.add("loss", loss_);
  views.add("untrained_loss", untrained_loss_);
  views.add("latest_loss", latest_loss_);
  views.add("lowest_loss", lowest_loss_);
  return views;
}

void TrainingLoop::save(storage::ModelFile& checkpoint) {
  checkpoint.store("loop", counters().copy());
  checkpoint.store("state", learner_.state().copy());
  checkpoint.store("good", good_state_);
  checkpoint.store("best", best_weights_);
}

void TrainingLoop::load(const storage::ModelFile& checkpoint) {
  const base::State counts = checkpoint.state_like("loop", counters().copy());
  const base::State state = checkpoint.state_like("state", good_state_);
  good_state_ = checkpoint.state_like("good", good_state_);
  best_weights_ = checkpoint.state_like("best", best_weights_);
  counters().assign(counts);
  learner_.state().assign(state);
  learner_.restored();
}

}  // namespace driftline::training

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

}  // namespace

std::vector<float> flatten(const StateViews& views) {
  std::vector<float> values;
  for (const std::span<float> view : views) values.insert(values.end(), view.begin(), view.end());
  return values;
}

void unflatten(std::span<const float> values, const StateViews& views) {
  for (const std::span<float> view : views) {
    std::copy_n(values.begin(), view.size(), view.begin());
    values = values.subspan(view.size());
  }
}

TrainingLoop::TrainingLoop(Learner& learner)
    : learner_(learner),
      plan_(learner.plan()),
      best_weights_(flatten(learner.weights())),
      good_state_(flatten(learner.state())) {}

bool TrainingLoop::step() {
  if (ended()) return false;
  if (!validated_) {
    untrained_loss_ = latest_loss_ = lowest_loss_ = learner_.validate();
    if (!std::isfinite(untrained_loss_)) {
      throw Error(ErrorCode::diverged, "the untrained model's loss is not finite");
    }
    validated_ = true;
  }
  const double loss = learner_.learn(step_, std::pow(k_recovery_lr_scale, recoveries_));
  if (!std::isfinite(loss)) {
    go_back();
  } else {
    ++step_;
    loss_ += (loss - loss_) / std::min(step_, 30);
    if (step_ % plan_.validate_every == 0 || step_ == plan_.steps) validate();
  }
  return !ended();
}

void TrainingLoop::validate() {
  const double loss = learner_.validate();
  if (!(loss <= k_diverged * std::max(untrained_loss_, 0.1))) return go_back();
  latest_loss_ = loss;
  lowest_loss_ = std::min(lowest_loss_, loss);
  good_step_ = step_;
  good_state_ = flatten(learner_.state());
  if (loss <= lowest_loss_ * (1 + plan_.tolerance)) {
    best_step_ = step_;
    best_weights_ = flatten(learner_.weights());
  }
}

void TrainingLoop::go_back() {
  unflatten(good_state_, learner_.state());
  learner_.restored();
  step_ = good_step_;
  loss_ = latest_loss_;
  if (++recoveries_ >= k_most_recoveries && best_step_ == 0) {
    throw Error(ErrorCode::diverged,
                "training diverged at every learning rate tried; lower learning_rate or step");
  }
}

bool TrainingLoop::stalled() const {
  return plan_.patience > 0 && good_step_ - best_step_ >= plan_.patience;
}

bool TrainingLoop::ended() const {
  return step_ >= plan_.steps || stalled() || recoveries_ >= k_most_recoveries;
}

Progress TrainingLoop::progress() const {
  return {step_, plan_.steps, loss_, validated_ ? std::optional(latest_loss_) : std::nullopt};
}

Summary TrainingLoop::summary() const {
  const char* stopped = step_ >= plan_.steps ? "it took all its steps"
                        : stalled()          ? "the held-out loss stopped improving"
                        : ended()            ? "it kept diverging"
                                             : "it was interrupted";
  return {.steps = step_, .best_step = best_step_, .recoveries = recoveries_, .stopped = stopped};
}

void TrainingLoop::save(storage::ModelFile& checkpoint) const {
  checkpoint.set_numbers("counts", std::vector<double>{1. * step_, 1. * recoveries_,
                                                       1. * best_step_, 1. * good_step_});
  checkpoint.set_numbers("losses", std::vector{loss_, untrained_loss_, latest_loss_, lowest_loss_});
  const auto keep = [&](const char* name, const std::vector<float>& values) {
    checkpoint.tensors[name] = {{values.size()}, values};
  };
  keep("state", flatten(learner_.state()));
  keep("good_state", good_state_);
  keep("best_weights", best_weights_);
}

void TrainingLoop::load(const storage::ModelFile& checkpoint) {
  const auto kept = [&](const char* name, std::size_t size) {
    const auto found = checkpoint.tensors.find(name);
    if (found == checkpoint.tensors.end() || found->second.values.size() != size) {
      storage::refuse_model("the checkpoint does not fit this training");
    }
    return found->second.values;
  };
  const std::vector<double> counts = checkpoint.numbers("counts", 4);
  const std::vector<double> losses = checkpoint.numbers("losses", 4);
  for (const double count : counts) {
    if (count < 0 || count > std::max(plan_.steps, k_most_recoveries)) {
      storage::refuse_model("the checkpoint is corrupted");
    }
  }
  const std::vector<float> state = kept("state", good_state_.size());
  good_state_ = kept("good_state", good_state_.size());
  best_weights_ = kept("best_weights", best_weights_.size());
  unflatten(state, learner_.state());
  learner_.restored();
  step_ = static_cast<int>(counts[0]);
  recoveries_ = static_cast<int>(counts[1]);
  best_step_ = static_cast<int>(counts[2]);
  good_step_ = static_cast<int>(counts[3]);
  loss_ = losses[0];
  untrained_loss_ = losses[1];
  latest_loss_ = losses[2];
  lowest_loss_ = losses[3];
  validated_ = step_ > 0;
}

}  // namespace driftline::training

#include "paths/linear/channel_filter.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::paths::linear {
namespace {

// An error of fewer standard deviations ends a run.
constexpr double k_run_surprise = 1.5;

// Other paths take the standardised values within this range, so a leap to one is less suspect.
constexpr double k_usual_range = 3.5;

// Past a covariate's range in training, its further effect is uncertain by this share of itself.
constexpr double k_extrapolation_doubt = 0.5;

}  // namespace

ChannelFilter::ChannelFilter(const Channel& channel, const InputLayout& layout)
    : channel_(&channel),
      layout_(&layout),
      blocks_(channel.design.blocks()),
      noises_(noise_variances(channel.parameters)) {
  step_.gain.resize(channel.design.state_count());
  values_.resize(channel.effects.size() + 1);
  state_.means.setZero(values_.size(), step_.gain.size());
  state_.covariance.setZero(step_.gain.size(), step_.gain.size());
}

void ChannelFilter::remember(base::Memento& memento) {
  memento.arrays(state_.means, state_.covariance);
  memento.values(time_, origin_, squares_, count_, run_sum_, run_length_, last_value_, doubt_);
}

void ChannelFilter::start(double time, double origin) {
  cached_gap_.reset();
  compute_transition(blocks_, channel_->parameters, {}, transition_);
  state_.reset(transition_, values_.size());
  time_ = time;
  origin_ = channel_->design.own_clock ? origin : 0;
  squares_ = count_ = run_sum_ = doubt_ = 0;
  run_length_ = 0;
  last_value_ = NAN;
}

const Transition& ChannelFilter::transition(double gap) {
  // Gaps on a grid differ in their last bits, and rounding them lets one transition serve all.
  const double rounded = static_cast<float>(std::clamp(gap, 0.0, 1e12));
  if (cached_gap_ != rounded) {
    compute_transition(blocks_, channel_->parameters, rounded, transition_);
  }
  cached_gap_ = rounded;
  return transition_;
}

double ChannelFilter::scale() const {
  const Volatility& prior = channel_->volatility;
  return (prior.level * prior.prior_count + squares_) / (prior.prior_count + count_);
}

Gaussian ChannelFilter::predict(double time, std::span<const double> inputs) {
  channel_->design.features(time - origin_, inputs, features_);
  const Transition& moved = transition(time - time_);
  const Eigen::VectorXd& loading = features_.loading;
  double variance = noises_.dot(features_.noise_weights);
  for (Eigen::Index i = 0; i < loading.size(); i += 2) {
    variance +=
        std::max(0.0, loading.segment<2>(i).dot(moved.noise[i / 2] * loading.segment<2>(i)));
  }
  Eigen::VectorXd& back = step_.gain = loading;
  move_vector(moved, back, true);
  double from_state = 0;
  for (Eigen::Index i = 0; i < back.size(); ++i) {
    from_state += back[i] * state_.covariance.col(i).dot(back);
  }
  values_.noalias() = state_.means.lazyProduct(back);
  const Eigen::Index effects = channel_->effects.size();
  return {features_.regressors.dot(channel_->effects) + values_[effects],
          variance + std::max(from_state, 0.0)};
}

// This must follow `predict`, which leaves the regressors' own forecasts in `values_`.
double ChannelFilter::effects_variance(double time, std::span<const double> inputs) {
  const Channel& channel = *channel_;
  const Eigen::Index effects = channel.effects.size();
  auto unexplained = values_.head(effects);
  unexplained = features_.regressors - unexplained;
  double variance = channel.design.curve.unknown_variance(time - origin_, channel.effects);
  for (Eigen::Index j = 0; j < effects; ++j) {
    variance += std::pow(channel.effects_root.col(j).dot(unexplained), 2);
  }

  std::vector<double> within;
  for (int j = 0; j < layout_->covariates(); ++j) {
    const double nearest = std::clamp(inputs[j], layout_->least[j], layout_->most[j]);
    if (nearest == inputs[j]) continue;
    if (within.empty()) within.assign(inputs.begin(), inputs.end());
    within[j] = nearest;
  }
  if (within.empty()) return variance;
  Features inside;
  channel.design.features(time - origin_, within, inside);
  const double further = (features_.regressors - inside.regressors).dot(channel.effects);
  return variance + std::pow(k_extrapolation_doubt * further, 2);
}

ChannelFilter::Parts ChannelFilter::forecast_parts(double time, std::span<const double> inputs) {
  const Gaussian plain = predict(time, inputs);
  return {plain.mean, scale() * plain.variance, effects_variance(time, inputs) + doubt_};
}

Gaussian ChannelFilter::forecast(double time, std::span<const double> inputs) {
  const auto [mean, own, shared] = forecast_parts(time, inputs);
  return {mean, own + shared};
}

// This is a cumulative sum test, in which no single error can count for more than the limit.
bool ChannelFilter::extends_run(double surprise) {
  const double limit = channel_->surprise_limit;
  if (std::abs(surprise) < k_run_surprise || surprise * run_sum_ < 0) run_sum_ = run_length_ = 0;
  if (std::abs(surprise) < k_run_surprise) return false;
  run_sum_ += std::clamp(surprise, -limit, limit);
  ++run_length_;
  return run_length_ > 1 && std::abs(run_sum_) > limit * std::sqrt(run_length_);
}

ChannelFilter::Outcome ChannelFilter::observe(double time, std::span<const double> inputs,
                                              double value) {
  const Gaussian plain = predict(time, inputs);
  const double shared = effects_variance(time, inputs);
  const double variance = scale() * plain.variance + shared;
  const double error = value - plain.mean;
  const double limit = channel_->surprise_limit;
  Outcome outcome{error / std::sqrt(plain.variance + shared),
                  error / std::sqrt(variance),
                  {plain.mean, variance}};
  outcome.jump = extends_run(outcome.surprise);
  // A value that stays near the one before is no leap: there it is the forecast that has strayed.
  const bool leaps = !(std::abs(value - last_value_) < std::abs(error) / 2);
  const bool others_reach = channel_->design.curve.size() > 1 && std::abs(value) < k_usual_range;
  // Two wild values in a row show that the path has changed, even if they lie on opposite sides.
  outcome.wild = !outcome.jump && doubt_ == 0 && leaps &&
                 std::abs(outcome.surprise) > (others_reach ? 2 * limit : limit);
  doubt_ = outcome.wild ? limit * limit * variance / 4 : 0;
  if (outcome.wild) return outcome;

  const double counted = std::min(outcome.innovation * outcome.innovation, limit * limit * scale());
  squares_ = channel_->volatility.discount * squares_ + counted;
  count_ = channel_->volatility.discount * count_ + 1;
  if (outcome.jump) run_sum_ = run_length_ = 0;
  const bool frees_level = outcome.jump || std::abs(outcome.surprise) > limit;
  update(time, value, frees_level ? error * error / scale() : 0);
  last_value_ = value;
  return outcome;
}

void ChannelFilter::update(double time, double value, double jump_variance) {
  step_.gap = time - time_;
  state_.predict(transition(step_.gap));
  state_.covariance(0, 0) += jump_variance;
  time_ = time;
  const Eigen::Index effects = channel_->effects.size();
  values_ << features_.regressors, value - features_.regressors.dot(channel_->effects);
  step_.loading = features_.loading;
  step_.variance =
      state_.update(step_.loading, noises_.dot(features_.noise_weights), values_, step_.gain);
  step_.innovation = values_[effects];
}

const ChannelFilter::Step& ChannelFilter::pass(double time, std::span<const double> inputs,
                                               bool measured) {
  const Gaussian plain = predict(time, inputs);
  if (measured) {
    update(time, plain.mean, 0);
    return step_;
  }
  step_.gap = time - time_;
  state_.predict(transition(step_.gap));
  time_ = time;
  step_.loading = features_.loading;
  step_.gain.noalias() = state_.covariance * step_.loading;
  step_.variance = plain.variance;
  step_.innovation = 0;
  return step_;
}

}  // namespace driftline::paths::linear

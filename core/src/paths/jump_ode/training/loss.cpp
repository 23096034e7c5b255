#include "paths/jump_ode/training/loss.hpp"

#include <bit>
#include <limits>

namespace driftline::paths::jump_ode {
namespace {

constexpr float k_negligible_error = 1e-6F;

// Writes forecast - value, or 0 where there is no value, and returns the sum of squares.
float differences(const float* forecast, const float* values, int count, float* to) {
  float squares = 0;
  for (int c = 0; c < count; ++c) {
    to[c] = std::isnan(values[c]) ? 0 : forecast[c] - values[c];
    squares += to[c] * to[c];
  }
  return squares;
}

void multiply(float* values, int count, float factor) {
  for (int c = 0; c < count; ++c) values[c] *= factor;
}

int class_of(const Visit& visit) {
  const auto lead = static_cast<unsigned>(std::clamp(visit.lead + 0.5F, 1.F, 512.F));
  const int history = std::min(visit.inputs, k_history_classes - 1);
  return history * k_lead_classes + static_cast<int>(std::bit_width(lead)) - 1;
}

LossSums squared_loss(Rollout& rollout, int d, const PerClass& weights) {
  LossSums sums;
  for (int i = 0; const Visit& visit : rollout.visits()) {
    float* grad = rollout.before_grads[i];
    const float* forecast = rollout.before[i++];
    if (!visit.point->reported) {
      std::fill_n(grad, d, 0.F);
      continue;
    }
    const float* values = visit.point->row;
    const float squares = differences(forecast, values, d, grad);
    const auto count = std::count_if(values, values + d, [](float x) { return !std::isnan(x); });
    const int kind = class_of(visit);
    multiply(grad, d, 2 * weights[kind]);
    sums.loss += squares;
    sums.count += static_cast<double>(count);
    sums.class_loss[kind] += squares;
    sums.class_count[kind] += static_cast<float>(count);
  }
  return sums;
}

// The paper's loss of a path is the mean over its observations of (|x - before| + |x - after|)^2.
LossSums paper_loss(Rollout& rollout, int paths, int d, float weight) {
  constexpr float k_smoothing = 1e-10F;
  std::vector<float> observations(paths);
  for (const Visit& visit : rollout.visits()) observations[visit.path] += visit.point->reported;
  LossSums sums{.count = static_cast<double>(paths)};
  for (int i = -1; const Visit& visit : rollout.visits()) {
    float* before = rollout.before_grads[++i];
    float* after = rollout.after_grads[i];
    std::fill_n(before, d, 0.F);
    std::fill_n(after, d, 0.F);
    const TimePoint& point = *visit.point;
    if (!point.reported) continue;
    const auto distance = [&](const float* forecast, float* grad) {
      return std::sqrt(differences(forecast, point.row, d, grad) + k_smoothing);
    };
    const float to_before = distance(rollout.before[i], before);
    const float to_after = point.input ? distance(rollout.after[i], after) : to_before;
    const float sum = to_before + to_after;
    const float share = 1 / observations[visit.path];
    sums.loss += share * sum * sum;
    multiply(before, d, weight * share * (point.input ? 2 : 4) * sum / to_before);
    multiply(after, d, weight * share * 2 * sum / to_after);
  }
  return sums;
}

}  // namespace

void LossSums::add(const LossSums& other) {
  loss += other.loss;
  count += other.count;
  jump_ode::add(class_loss.data(), other.class_loss.data(), k_classes);
  jump_ode::add(class_count.data(), other.class_count.data(), k_classes);
}

LossSums measure_loss(Loss loss, Rollout& rollout, int paths, int coordinates,
                      const PerClass* weights) {
  static constexpr PerClass k_none{};
  if (weights == nullptr) weights = &k_none;
  rollout.before_grads.grow(rollout.visits().size());
  if (loss == Loss::squared) return squared_loss(rollout, coordinates, *weights);
  rollout.after_grads.grow(rollout.visits().size());
  return paper_loss(rollout, paths, coordinates, weights->front());
}

void ClassWeights::observe(const LossSums& sums) {
  for (int kind = 0; kind < k_classes; ++kind) {
    const float count = sums.class_count[kind];
    if (count == 0) continue;
    const float pull = 0.02F * count / (count + 8);
    errors_[kind] += pull * (sums.class_loss[kind] / count - errors_[kind]);
  }
}

float ClassWeights::log_growth() const {
  float most = 1;
  for (int history = 0; history < k_history_classes; ++history) {
    float least = std::numeric_limits<float>::infinity();
    for (const float error : std::span(errors_).subspan(history * k_lead_classes, k_lead_classes)) {
      if (error == k_unseen) continue;
      least = std::min(least, error + k_negligible_error);
      most = std::max(most, error / least);
    }
  }
  return std::log(most) / 2;
}

PerClass ClassWeights::weights(float factor) const {
  constexpr float k_power = 0.85F;  // A power of 1 would neglect long leads.
  PerClass weights{};
  for (int kind = 0; kind < k_classes; ++kind) {
    weights[kind] = factor * std::pow(errors_[kind] + k_negligible_error, -k_power);
  }
  return weights;
}

}  // namespace driftline::paths::jump_ode

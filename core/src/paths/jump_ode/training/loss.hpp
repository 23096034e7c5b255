#pragma once

#include <array>

#include "paths/jump_ode/rollout/rollout.hpp"

namespace driftline::paths::jump_ode {

// Forecasts fall into classes by lead time and by how many inputs came before them.
inline constexpr int k_lead_classes = 10;
inline constexpr int k_history_classes = 5;
inline constexpr int k_classes = k_lead_classes * k_history_classes;
using PerClass = std::array<float, k_classes>;

struct LossSums {
  double loss = 0;
  double count = 0;  // This counts values or, for the paper's loss, paths.
  PerClass class_loss{};
  PerClass class_count{};

  void add(const LossSums& other);
};

// Returns the loss of a rollout's reported visits. With `weights`, it also fills the rollout's
// gradients: of the weighted sum for squared errors, and of the sum times the first weight for the
// paper's loss.
LossSums measure_loss(Loss loss, Rollout& rollout, int paths, int coordinates,
                      const PerClass* weights = nullptr);

// Errors differ by orders of magnitude between classes, and unweighted the hardest class's noise
// would drown the rest. A class depends only on the past, so weighting by it biases no forecast.
class ClassWeights {
 public:
  ClassWeights() { errors_.fill(k_unseen); }

  void observe(const LossSums& sums);
  [[nodiscard]] PerClass weights(float factor) const;

  // Returns the logarithm of the factor by which errors grow from the shortest lead to the longest.
  [[nodiscard]] float log_growth() const;

  [[nodiscard]] std::span<float> state() { return errors_; }

 private:
  static constexpr float k_unseen = 1;

  PerClass errors_{};
};

}  // namespace driftline::paths::jump_ode

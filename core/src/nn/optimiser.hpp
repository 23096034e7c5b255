#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/executor.hpp"
#include "nn/eigenbases.hpp"
#include "nn/network.hpp"

namespace driftline::nn {

struct OptimiserSettings {
  bool soap = true;  // SOAP is Adam in each layer's eigenbases. Without it, Adam is plain.
  float beta1 = 0.95F;
  float beta2 = 0.99F;
  float weight_decay = 0;  // This times the weights is added to the gradient.
  float clip = 0;          // The gradient's norm is capped at this times its usual one, unless 0.
};

class Optimiser {
 public:
  // The parameters must have all their layers by now, and outlive this.
  Optimiser(Parameters& parameters, const OptimiserSettings& settings);

  // Descends along the sum of the shards' gradients, added in order, and zeroes them for the next
  // step. Returns false, with nothing else changed, if the sum is not finite.
  bool step(std::span<Floats> gradients, double rate, base::Executor& executor);

  // Lists all that the optimiser remembers, to be saved and restored.
  [[nodiscard]] base::StateViews state();

 private:
  [[nodiscard]] double gather(std::span<Floats> gradients, const Layer& layer);
  void update(std::size_t index, float scale, double rate);

  Parameters& parameters_;
  OptimiserSettings settings_;
  Floats gradient_;
  Floats mean_;
  Floats square_;
  std::vector<std::optional<Eigenbases>> bases_;
  std::vector<double> squared_norms_;
  int steps_ = 0;
  float usual_norm_ = 0;
};

}  // namespace driftline::nn

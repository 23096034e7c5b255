#pragma once

#include "nn/tape.hpp"
#include "paths/jump_ode/model/jump_ode.hpp"

namespace driftline::paths {

// From states to forecasts: their first entries, plus a network in the published model.
class Readout {
 public:
  explicit Readout(const JumpOde& model);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  void forward(nn::Rows states, int count, nn::Rows forecasts);

  // Adds to `state_grads`.
  void backward(nn::Rows forecast_grads, int count, nn::Rows state_grads);

  nn::Tape tape;

 private:
  const Shape& shape_;
};

}  // namespace driftline::paths

#pragma once

#include "nn/tape.hpp"
#include "paths/jump_ode/model/jump_ode.hpp"
#include "paths/jump_ode/model/row_loops.hpp"

namespace driftline::paths::jump_ode {

// Turns states into forecasts. This plain readout takes a state's first entries.
class Readout {
 public:
  explicit Readout(const JumpOde& model)
      : tape(model.readout, model.parameters), shape_(model.shape) {}
  virtual ~Readout() = default;

  virtual void forward(nn::Rows states, int count, nn::Rows forecasts) {
    for (int r = 0; r < count; ++r) put(forecasts[r], {states[r], states[r] + shape_.coordinates});
  }

  // Adds to `state_grads`.
  virtual void backward(nn::Rows forecast_grads, int count, nn::Rows state_grads) {
    for (int r = 0; r < count; ++r) add(state_grads[r], forecast_grads[r], shape_.coordinates);
  }

  nn::Tape tape;

 protected:
  const Shape& shape_;
};

}  // namespace driftline::paths::jump_ode

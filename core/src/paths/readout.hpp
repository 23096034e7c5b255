#pragma once

#include "net/tape.hpp"
#include "paths/jump_ode.hpp"

namespace driftline {

// From states to forecasts: their first entries, plus a network in the published model.
class Readout {
 public:
  explicit Readout(const JumpOde& model);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  void forward(Rows states, int count, Rows forecasts);

  // Adds to `state_slopes`.
  void backward(Rows forecast_slopes, int count, Rows state_slopes);

  Tape tape;

 private:
  const Shape& shape_;
};

}  // namespace driftline

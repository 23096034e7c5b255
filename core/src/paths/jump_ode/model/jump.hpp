#pragma once

#include "nn/tape.hpp"
#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths::jump_ode {

// This pairs a path at a time point with the row that holds its forecast there.
struct Arrival {
  PathState* path;
  const TimePoint* point;
  int visit;
};

using Arrivals = std::span<const Arrival>;

// A jump changes the state at an input. Backward calls mirror forward calls, in reverse.
class Jump {
 public:
  explicit Jump(const JumpOde& model) : tape(model.jump, model.parameters), model_(model) {}
  virtual ~Jump() = default;

  virtual void forward(Arrivals arrivals, nn::Rows forecasts) = 0;

  // Takes the paths' gradients from after the jump to before it, and adds to the forecasts'
  // gradients.
  virtual void backward(Arrivals arrivals, nn::Rows forecast_grads) = 0;

  nn::Tape tape;

 protected:
  // Writes 1 for each coordinate that was observed and 0 for the others, and returns the end.
  float* put_mask(float* to, const TimePoint& point) const {
    for (int c = 0; c < model_.shape.coordinates; ++c) *to++ = std::isnan(point.row[c]) ? 0 : 1;
    return to;
  }

  const JumpOde& model_;
};

}  // namespace driftline::paths::jump_ode

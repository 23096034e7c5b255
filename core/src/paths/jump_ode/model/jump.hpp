#pragma once

#include <memory>

#include "nn/tape.hpp"
#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths {

// A path at a time point, and the row that holds its forecast there.
struct Arrival {
  PathState* path;
  const TimePoint* point;
  int visit;
};

using Arrivals = std::span<const Arrival>;

// How an input changes the state. Backward calls mirror forward calls, in reverse.
class Jump {
 public:
  explicit Jump(const JumpOde& model) : tape(model.jump, model.parameters), model_(model) {}
  virtual ~Jump() = default;

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);
  [[nodiscard]] static std::unique_ptr<Jump> make(const JumpOde& model);

  virtual void forward(Arrivals arrivals, nn::Rows forecasts) = 0;

  // Takes the paths' gradients from after the jump to before it, and adds to the forecasts'
  // gradients.
  virtual void backward(Arrivals arrivals, nn::Rows forecast_grads) = 0;

  nn::Tape tape;

 protected:
  const JumpOde& model_;
};

}  // namespace driftline::paths

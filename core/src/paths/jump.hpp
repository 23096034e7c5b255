#pragma once

#include <memory>

#include "net/tape.hpp"
#include "paths/lane.hpp"

namespace driftline {

// A lane at a stop, and the row that holds its forecast there.
struct Arrival {
  Lane* lane;
  const Stop* stop;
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

  virtual void forward(Arrivals arrivals, Rows forecasts) = 0;

  // Takes the lanes' slopes from after the jump to before it, and adds to the forecasts' slopes.
  virtual void backward(Arrivals arrivals, Rows forecast_slopes) = 0;

  Tape tape;

 protected:
  const JumpOde& model_;
};

}  // namespace driftline

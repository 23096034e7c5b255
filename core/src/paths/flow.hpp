#pragma once

#include "paths/lane.hpp"
#include "paths/readout.hpp"

namespace driftline {

// The vector field. Its inputs are, in order: the state, the anchor, the forecast (with feedback),
// times, the signature and the covariates. The published model takes tanh of the first three.
class Flow {
 public:
  Flow(const JumpOde& model, Readout& readout);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  // A whole step changes the state by this times the field.
  [[nodiscard]] float rate() const;

  Rows forward(Lanes lanes);

  // Once the field's slopes are in `tape.pop(lanes.size())`: adds to the lanes' slopes.
  void backward(Lanes lanes);

  Tape tape;

 private:
  const JumpOde& model_;
  Readout& readout_;
};

}  // namespace driftline

#include "paths/readout.hpp"

#include "net/kernels.hpp"
#include "paths/row_loops.hpp"

namespace driftline {

Readout::Readout(const JumpOde& model)
    : tape(model.readout, model.parameters), shape_(model.shape) {}

std::vector<int> Readout::sizes(const Shape& shape) {
  return {shape.state(), shape.width, shape.coordinates};
}

void Readout::forward(Rows states, int count, Rows forecasts) {
  const int d = shape_.coordinates;
  for (int r = 0; r < count; ++r) put(forecasts[r], {states[r], states[r] + d});
  if (!shape_.published() || count == 0) return;
  const Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) put(input[r], {states[r], states[r] + shape_.state()});
  kernels().tanh(input.data, count * input.stride);
  const Rows output = tape.forward();
  for (int r = 0; r < count; ++r) add(forecasts[r], output[r], d);
}

void Readout::backward(Rows forecast_slopes, int count, Rows state_slopes) {
  const int d = shape_.coordinates;
  for (int r = 0; r < count; ++r) add(state_slopes[r], forecast_slopes[r], d);
  if (!shape_.published() || count == 0) return;
  const Rows output = tape.pop(count);
  for (int r = 0; r < count; ++r) add(output[r], forecast_slopes[r], d);
  const Rows input = tape.backward(shape_.state(), true);
  for (int r = 0; r < count; ++r) add(state_slopes[r], input[r], shape_.state());
}

}  // namespace driftline

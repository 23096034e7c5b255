#include "paths/jump_ode/model/readout.hpp"

#include "nn/kernels.hpp"
#include "paths/jump_ode/model/row_loops.hpp"

namespace driftline::paths {

Readout::Readout(const JumpOde& model)
    : tape(model.readout, model.parameters), shape_(model.shape) {}

std::vector<int> Readout::sizes(const Shape& shape) {
  return {shape.state(), shape.width, shape.coordinates};
}

void Readout::forward(nn::Rows states, int count, nn::Rows forecasts) {
  const int d = shape_.coordinates;
  for (int r = 0; r < count; ++r) put(forecasts[r], {states[r], states[r] + d});
  if (!shape_.published() || count == 0) return;
  const nn::Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) put(input[r], {states[r], states[r] + shape_.state()});
  nn::kernels().tanh(input.data, count * input.stride);
  const nn::Rows output = tape.forward();
  for (int r = 0; r < count; ++r) add(forecasts[r], output[r], d);
}

void Readout::backward(nn::Rows forecast_grads, int count, nn::Rows state_grads) {
  const int d = shape_.coordinates;
  for (int r = 0; r < count; ++r) add(state_grads[r], forecast_grads[r], d);
  if (!shape_.published() || count == 0) return;
  const nn::Rows output = tape.pop(count);
  for (int r = 0; r < count; ++r) add(output[r], forecast_grads[r], d);
  const nn::Rows input = tape.backward(shape_.state(), true);
  for (int r = 0; r < count; ++r) add(state_grads[r], input[r], shape_.state());
}

}  // namespace driftline::paths

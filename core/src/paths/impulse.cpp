#include "paths/impulse.hpp"

namespace driftline {

Impulse::Impulse(const JumpOde& model)
    : tape(model.impulse, model.parameters), shape_(model.shape) {}

std::vector<int> Impulse::sizes(const Shape& shape) {
  return {shape.state() + shape.covariates, std::min(shape.width, 32),
          shape.events * shape.state()};
}

const float* Impulse::amounts(const Arrival& arrival) const {
  return arrival.stop->context + shape_.covariates;
}

void Impulse::forward(Arrivals arrivals) {
  const int count = static_cast<int>(arrivals.size());
  const int state = shape_.state();
  const Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) {
    const Lane& lane = *arrivals[r].lane;
    put(put(input[r], std::span(lane.state).first(state)), lane.covariates);
  }
  const Rows directions = tape.forward();
  for (int r = 0; r < count; ++r) {
    for (int e = 0; e < shape_.events; ++e) {
      const float amount = amounts(arrivals[r])[e];
      for (int i = 0; i < state; ++i) {
        arrivals[r].lane->state[i] += amount * directions[r][e * state + i];
      }
    }
  }
}

void Impulse::backward(Arrivals arrivals) {
  const int count = static_cast<int>(arrivals.size());
  const int state = shape_.state();
  const Rows directions = tape.pop(count);
  for (int r = 0; r < count; ++r) {
    for (int e = 0; e < shape_.events; ++e) {
      const float amount = amounts(arrivals[r])[e];
      for (int i = 0; i < state; ++i) {
        directions[r][e * state + i] = amount * arrivals[r].lane->state_slope[i];
      }
    }
  }
  const Rows input = tape.backward(state);
  for (int r = 0; r < count; ++r) add(arrivals[r].lane->state_slope.data(), input[r], state);
}

}  // namespace driftline

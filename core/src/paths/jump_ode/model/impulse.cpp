#include "paths/jump_ode/model/impulse.hpp"

namespace driftline::paths::jump_ode {

Impulse::Impulse(const JumpOde& model)
    : tape(model.impulse, model.parameters), shape_(model.shape) {}

std::vector<int> Impulse::sizes(const Shape& shape) {
  return {shape.state() + shape.covariates, std::min(shape.width, 32),
          shape.events * shape.state()};
}

const float* Impulse::amounts(const Arrival& arrival) const {
  return arrival.point->context + shape_.covariates;
}

void Impulse::forward(Arrivals arrivals) {
  const int count = static_cast<int>(arrivals.size());
  const int state = shape_.state();
  const nn::Rows input = tape.push(count);
  for (int r = 0; r < count; ++r) {
    const PathState& path = *arrivals[r].path;
    put(put(input[r], std::span(path.state).first(state)), path.covariates);
  }
  const nn::Rows directions = tape.forward();
  for (int r = 0; r < count; ++r) {
    for (int e = 0; e < shape_.events; ++e) {
      const float amount = amounts(arrivals[r])[e];
      for (int i = 0; i < state; ++i) {
        arrivals[r].path->state[i] += amount * directions[r][e * state + i];
      }
    }
  }
}

void Impulse::backward(Arrivals arrivals) {
  const int count = static_cast<int>(arrivals.size());
  const int state = shape_.state();
  const nn::Rows directions = tape.pop(count);
  for (int r = 0; r < count; ++r) {
    for (int e = 0; e < shape_.events; ++e) {
      const float amount = amounts(arrivals[r])[e];
      for (int i = 0; i < state; ++i) {
        directions[r][e * state + i] = amount * arrivals[r].path->state_grad[i];
      }
    }
  }
  const nn::Rows input = tape.backward(state);
  for (int r = 0; r < count; ++r) add(arrivals[r].path->state_grad.data(), input[r], state);
}

}  // namespace driftline::paths::jump_ode

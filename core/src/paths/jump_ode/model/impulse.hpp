#pragma once

#include "paths/jump_ode/model/jump.hpp"

namespace driftline::paths::jump_ode {

// An event moves the state by its size times a direction, which a network gives from
// the state and the covariates. So twice the dose is twice the push, even if no such dose was seen.
class Impulse {
 public:
  explicit Impulse(const JumpOde& model);

  [[nodiscard]] static std::vector<int> sizes(const Shape& shape);

  void forward(Arrivals arrivals);
  void backward(Arrivals arrivals);

  nn::Tape tape;

 private:
  [[nodiscard]] const float* amounts(const Arrival& arrival) const;

  const Shape& shape_;
};

}  // namespace driftline::paths::jump_ode

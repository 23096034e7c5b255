#pragma once

#include <vector>

#include "base/random.hpp"
#include "sde/drift_tape.hpp"

namespace driftline::sde {

// A stretch of time as whole solver steps and then a shorter one, of length `rest`, which may be 0.
struct Stretch {
  Stretch(double duration, double step);

  [[nodiscard]] int steps() const { return whole + (rest > 0 ? 1 : 0); }

  int whole = 0;
  double rest = 0;
};

// One thread's workspace for the Euler-Maruyama scheme and its gradient. Points are offsets from
// the mean path, if there is one.
class Solver {
 public:
  // Pieces of work are this many points, which stay in the cache through all their steps.
  static constexpr int k_block = 128;

  explicit Solver(const Sde& sde);

  // Call this whenever the weights have changed. With a gradient, steps are recorded for
  // `backward`.
  void reset(float* gradient = nullptr);

  // One step, in place.
  void step(nn::Rows points, int count, double time, double length, base::Random& random);

  void advance(nn::Rows points, int count, double from, double to, base::Random& random);

  // Carries a loss's gradients in the points back through the last `steps` steps. Where
  // `kinetic_weight` is not zero, the loss also holds that times half the squared drift, integrated
  // over time.
  void backward(nn::Rows grads, int count, int steps, float kinetic_weight = 0);

  // Settles the gradient.
  void flush() { drift_.flush(); }

 private:
  struct Record {
    float length;
    std::size_t noise;
  };

  const Sde& sde_;
  DriftTape drift_;
  float* gradient_ = nullptr;
  nn::Floats sigma_;
  std::vector<Record> records_;
  nn::Matrix drifts_;  // of every recorded step
  int height_ = 0;
  nn::Matrix drift_grads_;
};

}  // namespace driftline::sde

#pragma once

#include <vector>

#include "net/random.hpp"
#include "snapshots/drift_tape.hpp"

namespace driftline {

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

  // Call this whenever the weights have changed. With a gradient, steps are recorded for `retreat`.
  void reset(float* gradient = nullptr);

  // One step, in place.
  void step(Rows points, int count, double time, double length, Random& random);

  void advance(Rows points, int count, double from, double to, Random& random);

  // Carries a loss's slopes in the points back through the last `steps` steps. Where `effort` is
  // not zero, the loss also holds that times half the squared drift, integrated over time.
  void retreat(Rows slopes, int count, int steps, float effort = 0);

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
  Floats sigma_;
  std::vector<Record> records_;
  Matrix drifts_;  // of every recorded step
  int height_ = 0;
  Matrix drift_slopes_;
};

}  // namespace driftline

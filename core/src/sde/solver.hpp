#pragma once

#include <vector>

#include "base/random.hpp"
#include "sde/drift_tape.hpp"

namespace driftline::sde {

// Divides a stretch of time into whole solver steps and a last, shorter one of length `rest`, which
// may be 0.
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
  // A piece of work has this many points, which stay in the cache through all their steps.
  static constexpr int k_block = 128;

  explicit Solver(const Sde& sde);

  // Call this whenever the weights have changed. With a gradient, steps are recorded for
  // `backward`.
  void reset(float* gradient = nullptr);

  // Gives the covariates of the points that later steps move, one row for each point.
  void set_covariates(nn::Rows covariates) { drift_.set_covariates(covariates); }

  // Moves the points by one solver step, in place.
  void step(nn::Rows points, int count, double time, double length, base::Random& random);

  void advance(nn::Rows points, int count, double from, double to, base::Random& random);

  // Carries a loss's gradients in the points back through the last `steps` steps. Where
  // `kinetic_weight` is not zero, the loss also holds that times half the squared drift, integrated
  // over time.
  void backward(nn::Rows grads, int count, int steps, float kinetic_weight = 0);

  // Adds the parts of the gradient that were put off. Call this after the last `backward`.
  void flush() { drift_.flush(); }

 private:
  // A shock is a standard normal number times the diffusion's level at its point.
  const float* draw_shocks(nn::Rows points, int count, base::Random& random);
  void diffusion_backward(nn::Rows grads, int count, float dt);

  const Sde& sde_;
  DriftTape drift_;
  float* gradient_ = nullptr;
  nn::Floats sigma_;
  bool constant_noise_ = true;

  // The recorded steps form a stack, which has `height_` rows.
  std::vector<float> lengths_;
  nn::Matrix drifts_;
  std::vector<float> shocks_;        // These rows are not padded.
  std::vector<float> shock_slopes_;  // Each is the derivative of a shock in its own coordinate.
  int height_ = 0;
  nn::Matrix drift_grads_;
};

}  // namespace driftline::sde

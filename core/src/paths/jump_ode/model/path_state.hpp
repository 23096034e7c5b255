#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <vector>

#include "paths/jump_ode/model/jump_ode.hpp"
#include "paths/jump_ode/model/row_loops.hpp"
#include "paths/jump_ode/model/signature.hpp"

namespace driftline::paths::jump_ode {

// Times within this many steps of each other are one time, so rounding costs no extra step.
inline constexpr double k_time_slack = 1e-3;

// A long solver step joins two or three of a grid's, so the grid lies on sixths of a step.
inline double snapped(double steps) {
  const double nearest = std::nearbyint(6 * steps) / 6;
  return std::abs(steps - nearest) < k_time_slack ? nearest : steps;
}

// A time point is where something happens to a path. An event is a time point of its own.
struct TimePoint {
  double time = 0;
  const float* row = nullptr;      // These are the scaled coordinates, NaN if not observed.
  const float* context = nullptr;  // These are the scaled covariates, and then the events.
  bool reported = false;           // The forecast here, before any input, is wanted.
  bool input = false;
  bool covariates = false;  // The covariates take new values.
  bool event = false;

  // Whether the solver steps to exactly here. Other time points are reached on a copy of the state.
  [[nodiscard]] bool interrupts() const { return input || covariates || event; }
};

// This is the state of one path. Given more time points, it goes on from where it is.
struct PathState {
  explicit PathState(const Shape& shape);

  // Forgets the history, but for the covariates.
  void restart();

  void remember(base::Memento& memento);

  // Notes which coordinates an input has, and their values.
  void record(const TimePoint& point, const Timing& timing);

  // The networks see the clock, the lead time and the last input's freshness, each of order 1.
  static constexpr int k_time_features = 3;
  float* put_times(float* to, double now, const Timing& timing) const {
    const double lead = std::min(now - input_time, timing.horizon_steps);
    *to++ =
        timing.span > 0 ? static_cast<float>(3 * std::clamp(now / timing.span, 0., 1.) - 1.5) : 0;
    *to++ = static_cast<float>(lead / timing.horizon_steps);
    *to++ = started ? static_cast<float>(timing.gap / (timing.gap + lead)) : 0;
    return to;
  }

  // A coordinate's freshness is 1 if it was seen just now, and falls to 0 with time.
  float* put_freshness(float* to, double now, const Timing& timing) const {
    const auto gap = static_cast<float>(4 * timing.gap);
    for (const double seen : seen_at) *to++ = gap / (gap + static_cast<float>(now - seen));
    return to;
  }

  [[nodiscard]] bool has_seen(int coordinate) const { return std::isfinite(seen_at[coordinate]); }

  std::span<const TimePoint> points;  // These are still to come.
  bool started = false;
  int inputs = 0;
  double time = 0;
  double input_time = 0;
  double interrupted_at = 0;
  nn::Floats state;
  std::vector<float> anchor;  // This is the paper's x*: the last input, with its gaps filled.
  std::vector<float> last;    // This is each coordinate's last observed value.
  std::vector<double> seen_at;
  std::vector<float> covariates;
  Signature signature;

  // The backward pass keeps the loss's gradients here.
  nn::Floats state_grad;
  std::vector<float> anchor_grad;

 private:
  std::vector<float> increment_;
};

using PathList = std::span<PathState* const>;

}  // namespace driftline::paths::jump_ode

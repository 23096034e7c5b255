#pragma once

#include <span>
#include <vector>

#include "paths/linear/state_space/blocks.hpp"
#include "paths/linear/structure/curve.hpp"
#include "paths/linear/structure/inputs.hpp"

namespace driftline::paths::linear {

// Where each parameter lies. Those of one block are neighbours, in the order that `BlockKind`
// gives.
enum Parameter : int {
  k_level,
  k_slope,
  k_level_slope_correlation,
  k_walk,
  k_bend,
  k_bend_length,
  k_smooth,
  k_smooth_length,
  k_decay,
  k_decay_length,
  k_decay_start,
  k_response_decay,
  k_response_decay_length,
  k_amplitude,
  k_offset,
  k_amplitude_correlation,
  k_response,
  k_tilt,
  k_response_correlation,
  k_cycle,
  k_cycle_length,
  k_cycle_period,
  // The deviation of the measurement noise: in general, at time zero, and per unit of response.
  k_noise,
  k_start_noise,
  k_response_noise,
  // The prior deviations of the shared effects.
  k_curve_line,
  k_curve_walk,
  k_curve_spline,
  k_covariate,
  k_interaction,
  k_impulse,
  // The degrees of freedom with which paths differ in their scale.
  k_scale_freedom,
  k_first_season
};
inline constexpr int k_season_parameters = 5;

struct Season {
  bool fixed_period = true;
  std::vector<int> orders;  // These are its harmonics.
};

// An observation is `regressors` times the shared effects, plus `loading` times the path's own
// state, plus noise whose variance is `noise_weights` times the three noise variances.
struct Features {
  Eigen::VectorXd regressors;
  Eigen::VectorXd loading;
  Eigen::Vector3d noise_weights;
};

// Which terms the model of one channel has. The shared effects are the curve's values, the
// covariates' effects, their interactions with the pilot fit, and the events' impulse responses.
struct Design {
  [[nodiscard]] std::vector<Block> blocks() const;
  [[nodiscard]] int parameter_count() const;
  [[nodiscard]] Eigen::Index state_count() const;
  [[nodiscard]] Eigen::Index effect_count() const;

  // Where each group of shared effects starts. The curve's come first.
  [[nodiscard]] Eigen::Index first_interaction() const;
  [[nodiscard]] Eigen::Index first_impulse() const;

  // `elapsed` is the time on the curve's clock.
  void features(double elapsed, std::span<const double> inputs, Features& features) const;

  bool own_clock = false;  // The curve's time counts from each path's first record.
  bool baseline = true;    // Without one, the value is nothing but the response to events.
  bool cycle = false;
  Curve curve;
  std::vector<Season> seasons;
  int covariates = 0;
  std::vector<double> exposure_scale;  // Each exposure is divided by its usual size.

  // A first, rough fit gives the shapes that paths and covariates may stretch: the standardised
  // curve, the response to events, and that response's tilt towards long lifetimes.
  std::vector<double> pilot_curve;
  std::vector<double> pilot_response;
  std::vector<double> pilot_tilt;
};

[[nodiscard]] Eigen::Vector3d noise_variances(std::span<const double> parameters);

// Takes a loss's gradient in those variances back to the parameters, and adds it to `gradient`.
void noise_backward(std::span<const double> parameters, const Eigen::Vector3d& grad,
                    std::span<double> gradient);

}  // namespace driftline::paths::linear

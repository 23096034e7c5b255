#include "paths/linear/structure/design.hpp"

#include <cmath>

namespace driftline::paths::linear {
namespace {

// Exact data would otherwise drive the variance below what double precision can resolve.
constexpr double k_least_noise = 1e-11;

// More covariates than this get no interactions, whose cost grows with the square of their number.
constexpr int k_most_interacting = 24;

double dot(const std::vector<double>& weights, const double* values) {
  double sum = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) sum += weights[i] * values[i];
  return sum;
}

}  // namespace

std::vector<Block> Design::blocks() const {
  std::vector<Block> all{{BlockKind::trend, k_level, 1, true}, {BlockKind::decays, k_decay}};
  if (baseline) {
    all.push_back({BlockKind::damped_trend, k_bend});
    all.push_back({BlockKind::matern, k_smooth});
  }
  if (cycle) all.push_back({BlockKind::cycle, k_cycle});
  for (int first = k_first_season; const Season& season : seasons) {
    for (const int order : season.orders) {
      all.push_back({BlockKind::harmonic, first, order, season.fixed_period});
    }
    first += k_season_parameters;
  }
  if (!pilot_curve.empty()) all.push_back({BlockKind::constants, k_amplitude, 1, true});
  if (!pilot_response.empty()) all.push_back({BlockKind::constants, k_response, 1, true});
  return all;
}

int Design::parameter_count() const {
  return k_first_season + k_season_parameters * static_cast<int>(seasons.size());
}

Eigen::Index Design::state_count() const { return 2 * static_cast<Eigen::Index>(blocks().size()); }

Eigen::Index Design::first_interaction() const {
  return curve.size() + (baseline ? covariates : 0);
}

Eigen::Index Design::first_impulse() const {
  const int shapes = (pilot_curve.empty() ? 0 : 2) + (pilot_response.empty() ? 0 : 2);
  return first_interaction() + (covariates <= k_most_interacting ? covariates * shapes : 0);
}

Eigen::Index Design::effect_count() const {
  return first_impulse() + static_cast<Eigen::Index>(exposure_scale.size());
}

void Design::features(double elapsed, std::span<const double> inputs, Features& features) const {
  Eigen::VectorXd& x = features.regressors;
  x.resize(effect_count());
  curve.basis(elapsed, x.head(curve.size()));
  double* const exposures = x.data() + first_impulse();
  for (std::size_t j = 0; j < exposure_scale.size(); ++j) {
    exposures[j] = inputs[covariates + j] / exposure_scale[j];
  }
  const double shape = dot(pilot_curve, x.data());
  const double response = dot(pilot_response, exposures);
  const double tilt = dot(pilot_tilt, exposures);

  double* next = x.data() + curve.size();
  const auto add_covariates = [&](double factor) {
    for (int j = 0; j < covariates && next < exposures; ++j) *next++ = factor * inputs[j];
  };
  if (baseline) add_covariates(1);
  if (!pilot_curve.empty()) {
    add_covariates(shape);
    add_covariates(2 * std::clamp(elapsed, curve.knots.front(), curve.knots.back()) -
                   curve.knots.front() - curve.knots.back());
  }
  if (!pilot_response.empty()) {
    add_covariates(response);
    add_covariates(tilt);
  }

  // Most blocks are observed through their first state.
  Eigen::VectorXd& h = features.loading;
  if (h.size() == 0) h = Eigen::Vector2d(baseline ? 1 : 0, 0).replicate(state_count() / 2, 1);
  h[3] = response;
  Eigen::Index end = h.size();
  if (!pilot_response.empty()) h.segment<2>(end -= 2) << response, tilt;
  if (!pilot_curve.empty()) h.segment<2>(end - 2) << shape, 1;

  const bool at_start = curve.size() > 1 && std::abs(elapsed - curve.knots.front()) < 1e-7;
  features.noise_weights << (at_start ? 0 : 1), (at_start ? 1 : 0), response * response;
}

Eigen::Vector3d noise_variances(std::span<const double> parameters) {
  const Eigen::Array3d logs(parameters[k_noise], parameters[k_noise] + parameters[k_start_noise],
                            parameters[k_response_noise]);
  return (2 * logs).exp() + k_least_noise;
}

void noise_backward(std::span<const double> parameters, const Eigen::Vector3d& grad,
                    std::span<double> gradient) {
  const Eigen::Array3d in_logs =
      2 * grad.array() * (noise_variances(parameters).array() - k_least_noise);
  gradient[k_noise] += in_logs[0] + in_logs[1];
  gradient[k_start_noise] += in_logs[1];
  gradient[k_response_noise] += in_logs[2];
}

}  // namespace driftline::paths::linear

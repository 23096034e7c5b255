#include "paths/linear/fitting/channel_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "paths/linear/fitting/likelihood.hpp"
#include "training/bfgs.hpp"

namespace driftline::paths::linear {
namespace {

constexpr int k_most_knots = 16;
constexpr double k_tolerance = 0.1;  // A gain in log likelihood below this changes no forecast.
constexpr int k_pilot_iterations = 6;
constexpr int k_warm_start_saving = 4;
constexpr std::size_t k_part_values = 4096;

std::vector<double> to_list(const Eigen::VectorXd& vector) {
  return {vector.begin(), vector.end()};
}

double elapsed(const Design& design, const ObservedPath& path, std::size_t i) {
  return path.times[i] - (design.own_clock ? path.origin : 0);
}

// Calls `use(features, value)` for each observation.
template <class Paths, class Use>
void each_observation(const Design& design, Paths& paths, Use use) {
  Features features;
  for (auto& path : paths) {
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      design.features(elapsed(design, path, i), path.inputs_at(i), features);
      use(features, path.values[i]);
    }
  }
}

Design first_design(const Observations& paths, const ChannelPlan& plan) {
  Design design{.own_clock = plan.own_clock,
                .baseline = plan.baseline,
                .cycle = plan.baseline && plan.periods.cycle,
                .covariates = plan.layout->covariates()};
  std::vector<double> times;
  Eigen::ArrayXd squares = Eigen::ArrayXd::Zero(plan.layout->exposures());
  for (const ObservedPath& path : paths) {
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      times.push_back(elapsed(design, path, i));
      squares += Eigen::ArrayXd::Map(path.inputs_at(i).data() + design.covariates, squares.size())
                     .square();
    }
  }
  // An exposure that has died away at every observation must not be blown up to the others' size.
  const auto lifetimes = static_cast<Eigen::Index>(plan.layout->lifetimes.size());
  for (Eigen::Index j = 0; j < squares.size(); ++j) {
    const double longest = squares[j - j % lifetimes + lifetimes - 1];
    design.exposure_scale.push_back(
        longest > 0 ? std::sqrt((squares[j] + 1e-3 * longest) / static_cast<double>(times.size()))
                    : 1e150);
  }
  if (!plan.baseline) return design;
  // One path cannot tell a shared course from its own.
  design.curve = Curve::through(std::move(times), paths.size() > 1 ? k_most_knots : 1);
  for (const FoundSeason& season : plan.periods.seasons) {
    design.seasons.push_back({season.exact, season.orders});
  }
  return design;
}

void set_pilot_curve(Design& design, const Eigen::VectorXd& effects) {
  const Eigen::ArrayXd values = effects.head(design.curve.size());
  const double spread = std::sqrt((values - values.mean()).square().mean());
  if (spread > 1e-6) design.pilot_curve = to_list((values - values.mean()) / spread);
}

void set_pilot_response(Design& design, const Eigen::VectorXd& effects, const Observations& paths,
                        const InputLayout& layout) {
  const Eigen::VectorXd response = effects.tail(layout.exposures());
  // The tilt is the response's derivative in the logarithm of all its lifetimes: each exponential
  // hands some of its weight to the next longer one.
  const auto lifetimes = static_cast<Eigen::Index>(layout.lifetimes.size());
  Eigen::VectorXd tilt = Eigen::VectorXd::Zero(response.size());
  for (Eigen::Index j = 0; j < response.size(); ++j) {
    if (j % lifetimes == lifetimes - 1) continue;
    tilt[j] -= response[j];
    tilt[j + 1] += response[j] * design.exposure_scale[j + 1] / design.exposure_scale[j];
  }
  // Its part along the response itself is taken out, so that the two are fitted independently.
  double along = 0;
  double squares = 1e-300;
  each_observation(design, paths, [&](const Features& features, double) {
    const auto exposures = features.regressors.tail(response.size());
    along += exposures.dot(tilt) * exposures.dot(response);
    squares += std::pow(exposures.dot(response), 2);
  });
  design.pilot_response = to_list(response);
  design.pilot_tilt = to_list(tilt - along / squares * response);
}

// Gives the design its pilot shapes from a rough fit, and centres the priors on what that leaves.
void add_pilot(ChannelFit& fit, const Observations& paths, const ChannelPlan& plan) {
  optimise(fit, paths, std::min(plan.iterations, k_pilot_iterations));
  Channel& channel = fit.channel;
  Observations residuals = paths;
  each_observation(channel.design, residuals, [&](const Features& features, double& value) {
    value -= features.regressors.dot(channel.effects);
  });
  if (channel.design.curve.size() > 2) set_pilot_curve(channel.design, channel.effects);
  if (plan.layout->exposures() > 0) {
    set_pilot_response(channel.design, channel.effects, paths, *plan.layout);
  }
  fit.priors = choose_priors(channel.design, plan.periods, residuals, plan.gap);
  channel.parameters = to_list(fit.priors.mean);
}

}  // namespace

ChannelFit fit_channel(const Observations& paths, const ChannelPlan& plan,
                       const ChannelFit* start) {
  ChannelFit fit{.channel = {.design = first_design(paths, plan)}};
  const Design& design = fit.channel.design;
  fit.priors = choose_priors(design, plan.periods, paths, plan.gap);
  fit.channel.parameters = to_list(fit.priors.mean);
  // A response is found twice, since the second try knows that the noise grows with it.
  const int pilots = plan.layout->exposures() > 0 ? 2 : design.curve.size() > 2 ? 1 : 0;
  for (int pilot = 0; pilot < pilots; ++pilot) add_pilot(fit, paths, plan);
  if (start != nullptr) {
    const Eigen::VectorXd theirs =
        Eigen::VectorXd::Map(start->channel.parameters.data(), fit.priors.mean.size());
    fit.channel.parameters = to_list(fit.priors.mean + theirs - start->priors.mean);
  }
  optimise(fit, paths, plan.iterations / (start != nullptr ? k_warm_start_saving : 1));
  return fit;
}

void optimise(ChannelFit& fit, const Observations& paths, int iterations) {
  Channel& channel = fit.channel;
  const auto& [mean, deviation] = fit.priors;
  Likelihood likelihood(channel.design, paths);
  // The optimiser's variables are the parameters in their prior deviations, scaled up a little as
  // the data outweigh the prior.
  const double sharpness = std::max(1.0, 0.5 * std::pow(count_values(paths), 0.25));
  const Eigen::VectorXd unit = deviation / sharpness;
  Eigen::Map<Eigen::VectorXd> parameters(channel.parameters.data(), mean.size());
  Eigen::VectorXd point = (unit.array() > 0).select((parameters - mean).cwiseQuotient(unit), 0);
  const auto objective = [&](const Eigen::VectorXd& at, Eigen::VectorXd& gradient) {
    parameters = mean + unit.cwiseProduct(at);
    const double loss = likelihood.evaluate(channel.parameters,
                                            {gradient.data(), gradient.data() + gradient.size()});
    const double weight = 1 / (sharpness * sharpness);
    if (gradient.size() > 0) gradient = gradient.cwiseProduct(unit) + weight * at;
    return loss + 0.5 * weight * at.squaredNorm();
  };
  if (iterations > 0) training::minimise(objective, point, iterations, k_tolerance);
  Eigen::VectorXd none;
  fit.loss = objective(point, none);
  channel.effects = likelihood.effects();
}

void estimate_effects(Channel& channel, const Observations& paths) {
  Design& design = channel.design;
  const Eigen::MatrixXd prior = effects_prior(design, channel.parameters);
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(prior.rows(), prior.rows());
  NormalEquations sums{prior.llt().solve(identity), Eigen::VectorXd::Zero(prior.rows())};
  Observations part;
  std::size_t values = 0;
  const auto add_part = [&] {
    const NormalEquations more =
        Likelihood(design, part).evidence(channel.parameters, channel.effects);
    sums.precision += more.precision;
    sums.shift += more.shift;
    part.clear();
    values = 0;
  };
  for (const ObservedPath& path : paths) {
    for (std::size_t first = 0; first < path.times.size(); first += k_part_values) {
      part.push_back(path.slice(first, std::min(path.times.size(), first + k_part_values)));
      values += part.back().times.size();
      if (values >= k_part_values) add_part();
    }
  }
  add_part();
  const Eigen::LLT<Eigen::MatrixXd> posterior(sums.precision);
  channel.effects = posterior.solve(sums.shift);
  // Model files hold this matrix as floats, and a loaded model must forecast the same.
  channel.effects_root = posterior.matrixU().solve(identity).cast<float>().cast<double>();

  Curve::Variances variances;
  for (int i = 0; i < Curve::k_parts; ++i) {
    variances[i] = std::exp(2 * channel.parameters[k_curve_line + i]);
  }
  design.curve.set_extrapolation(variances,
                                 prior.topLeftCorner(design.curve.size(), design.curve.size()));
}

}  // namespace driftline::paths::linear

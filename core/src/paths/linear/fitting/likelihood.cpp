#include "paths/linear/fitting/likelihood.hpp"

#include <Eigen/Cholesky>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

namespace driftline::paths::linear {
namespace {

// The curve's level is all but free: values are standardised, so this is far beyond their spread.
constexpr double k_intercept_variance = 10;
constexpr double k_jitter = 1e-9;

constexpr int k_most_rounds = 30;
constexpr double k_settled = 1e-3;  // The bound errs by about the square of this.

// Calls `use(parameter, first effect, covariance)` for each part of the effects' prior.
template <class Use>
void each_prior_part(const Design& design, std::span<const double> parameters, Use use) {
  const auto variance = [&](int parameter) { return std::exp(2 * parameters[parameter]); };
  for (int part = 0; part < Curve::k_parts; ++part) {
    use(k_curve_line + part, 0,
        Eigen::MatrixXd(variance(k_curve_line + part) * design.curve.covariance(part)));
  }
  const auto independent = [&](int parameter, Eigen::Index first, Eigen::Index end) {
    use(parameter, first,
        Eigen::MatrixXd(variance(parameter) * Eigen::MatrixXd::Identity(end - first, end - first)));
  };
  independent(k_covariate, design.curve.size(), design.first_interaction());
  independent(k_interaction, design.first_interaction(), design.first_impulse());
  independent(k_impulse, design.first_impulse(), design.effect_count());
}

// The logarithm of the gamma function, less a constant, and its derivative, by Stirling's series.
// The C library has only the first, and that is not safe to call from several threads.
std::pair<double, double> log_gamma(double x) {
  double value = 0;
  double slope = 0;
  while (x < 8) {
    value -= std::log(x);
    slope -= 1 / x++;
  }
  const double r = 1 / (x * x);
  return {value + (x - 0.5) * std::log(x) - x + (1 - r / 30 * (1 - 2 * r / 7)) / (12 * x),
          slope + std::log(x) - 0.5 / x - r / 12 * (1 - r / 10 * (1 - 10 * r / 21))};
}

double log_determinant(const Eigen::LLT<Eigen::MatrixXd>& factors) {
  return 2 * factors.matrixLLT().diagonal().array().log().sum();
}

// Lists the paths of each group.
std::vector<std::vector<const ObservedPath*>> group_paths(const Design& design,
                                                          const Observations& paths) {
  std::vector<std::vector<const ObservedPath*>> groups;
  std::map<std::vector<double>, std::size_t> places;
  for (const ObservedPath& path : paths) {
    std::vector<double> key = path.times;
    key.push_back(path.start);
    for (double& time : key) time -= design.own_clock ? path.origin : 0;
    key.insert(key.end(), path.inputs.begin(), path.inputs.end());
    const auto [place, added] = places.try_emplace(std::move(key), groups.size());
    if (added) groups.emplace_back();
    groups[place->second].push_back(&path);
  }
  return groups;
}

}  // namespace

Eigen::MatrixXd effects_prior(const Design& design, std::span<const double> parameters) {
  const Eigen::Index count = design.effect_count();
  Eigen::MatrixXd prior = k_jitter * Eigen::MatrixXd::Identity(count, count);
  prior.topLeftCorner(design.curve.size(), design.curve.size()).array() += k_intercept_variance;
  each_prior_part(design, parameters, [&](int, Eigen::Index first, const Eigen::MatrixXd& part) {
    prior.block(first, first, part.rows(), part.rows()) += part;
  });
  return prior;
}

Likelihood::Likelihood(const Design& design, const Observations& paths)
    : design_(design), blocks_(design.blocks()), gaps_(1) {
  for (std::size_t b = 0; b < blocks_.size(); ++b) {
    if (!blocks_[b].fixed_matrix) moving_states_ = 2 * static_cast<Eigen::Index>(b + 1);
  }
  const Eigen::Index effects = design.effect_count();
  std::map<float, int> steps;
  Features features;
  for (const std::vector<const ObservedPath*>& members : group_paths(design, paths)) {
    const ObservedPath& path = *members.front();
    const auto count = static_cast<Eigen::Index>(path.times.size());
    const auto width = static_cast<Eigen::Index>(members.size());
    Group& group = groups_.emplace_back();
    KalmanTape& tape = group.tape;
    tape.loadings.resize(design.state_count(), count);
    tape.values.resize(effects + width, count);
    tape.noise.resize(count);
    group.noise_weights.resize(3, count);
    group.precisions.setOnes(width);
    for (Eigen::Index t = 0; t < count; ++t) {
      const auto gap = static_cast<float>(path.times[t] - (t > 0 ? path.times[t - 1] : path.start));
      const auto [step, added] = steps.try_emplace(gap, static_cast<int>(gaps_.size()));
      if (added) gaps_.emplace_back(gap);
      tape.steps.push_back(step->second);
      design.features(path.times[t] - (design.own_clock ? path.origin : 0), path.inputs_at(t),
                      features);
      tape.loadings.col(t) = features.loading;
      group.noise_weights.col(t) = features.noise_weights;
      tape.values.col(t).head(effects) = features.regressors;
      for (Eigen::Index i = 0; i < width; ++i) tape.values(effects + i, t) = members[i]->values[t];
    }
  }
  transitions_.resize(gaps_.size());
  grads_.resize(gaps_.size());
}

void Likelihood::whiten(std::span<const double> parameters) {
  for (std::size_t i = 0; i < gaps_.size(); ++i) {
    compute_transition(blocks_, parameters, gaps_[i], transitions_[i]);
  }
  const Eigen::Index effects = design_.effect_count();
  const Eigen::Vector3d noises = noise_variances(parameters);
  for (Group& group : groups_) {
    KalmanTape& tape = group.tape;
    tape.noise.noalias() = group.noise_weights.transpose() * noises;
    tape.forward(transitions_, moving_states_);
    const auto regressors = tape.whitened.topRows(effects);
    group.gram.noalias() = regressors * regressors.transpose();
    group.cross.noalias() =
        regressors * tape.whitened.bottomRows(group.precisions.size()).transpose();
  }
}

double Likelihood::update_scales(double freedom) {
  double change = 0;
  for (Group& group : groups_) {
    const Eigen::MatrixXd& whitened = group.tape.whitened;
    const double uncertain = group.gram.cwiseProduct(covariance_).sum();
    group.residuals = whitened.bottomRows(group.precisions.size());
    for (Eigen::Index t = 0; t < whitened.cols(); ++t) {
      group.residuals.col(t).array() -= whitened.col(t).head(effects_.size()).dot(effects_);
    }
    group.squares = group.residuals.rowwise().squaredNorm().array() + uncertain;
    const auto precisions =
        (freedom + static_cast<double>(whitened.cols())) / (freedom + group.squares);
    change = std::max(change, (precisions / group.precisions - 1).abs().maxCoeff());
    group.precisions = precisions;
  }
  return change;
}

NormalEquations Likelihood::normal_equations() const {
  const Eigen::Index count = design_.effect_count();
  NormalEquations sums{Eigen::MatrixXd::Zero(count, count), Eigen::VectorXd::Zero(count)};
  for (const Group& group : groups_) {
    sums.precision += group.precisions.sum() * group.gram;
    sums.shift += group.cross.lazyProduct(group.precisions.matrix());
  }
  return sums;
}

NormalEquations Likelihood::evidence(std::span<const double> parameters,
                                     const Eigen::VectorXd& effects) {
  whiten(parameters);
  effects_ = effects;
  covariance_.setZero(effects.size(), effects.size());
  // Paths that respond strongly to events are also the noisy ones. Weighing them less would put the
  // shared response below the mean.
  if (design_.pilot_response.empty()) update_scales(std::exp(parameters[k_scale_freedom]));
  return normal_equations();
}

double Likelihood::evaluate(std::span<const double> parameters, std::span<double> gradient) {
  whiten(parameters);
  const Eigen::Index count = design_.effect_count();
  const Eigen::MatrixXd identity = Eigen::MatrixXd::Identity(count, count);
  const Eigen::LLT<Eigen::MatrixXd> prior(effects_prior(design_, parameters));
  const Eigen::MatrixXd prior_precision = prior.solve(identity);
  const double freedom = std::exp(parameters[k_scale_freedom]);

  // The effects and the scales are updated in turn, from the scales of the last evaluation.
  Eigen::LLT<Eigen::MatrixXd> posterior;
  for (int round = 0; round < k_most_rounds; ++round) {
    const NormalEquations sums = normal_equations();
    posterior.compute(sums.precision + prior_precision);
    covariance_ = posterior.solve(identity);
    effects_ = posterior.solve(sums.shift);
    if (!(update_scales(freedom) > k_settled)) break;
  }

  const Eigen::MatrixXd second_moment = covariance_ + effects_ * effects_.transpose();
  double loss =
      0.5 * (prior_precision.cwiseProduct(second_moment).sum() - static_cast<double>(count) +
             log_determinant(prior) + log_determinant(posterior));
  double freedom_grad = 0;
  const auto [before, before_slope] = log_gamma(freedom / 2);
  for (const Group& group : groups_) {
    const auto values = static_cast<double>(group.tape.variances.size());
    const auto paths = static_cast<double>(group.squares.size());
    const auto [after, after_slope] = log_gamma((freedom + values) / 2);
    const double logs = (group.squares / freedom).log1p().sum();
    loss += 0.5 * (freedom + values) * logs +
            paths * (before - after + 0.5 * values * std::log(std::numbers::pi * freedom) +
                     0.5 * group.tape.variances.array().log().sum());
    freedom_grad += 0.5 * (freedom * logs - (group.precisions * group.squares).sum() +
                           paths * (values + freedom * (before_slope - after_slope)));
  }
  if (!std::isfinite(loss) || prior.info() != Eigen::Success ||
      posterior.info() != Eigen::Success) {
    for (Group& group : groups_) group.precisions.setOnes();
    return std::numeric_limits<double>::infinity();
  }
  if (gradient.empty()) return loss;

  std::ranges::fill(gradient, 0.0);
  gradient[k_scale_freedom] = freedom_grad;
  const Eigen::MatrixXd prior_grad =
      prior_precision - prior_precision * second_moment * prior_precision;
  each_prior_part(
      design_, parameters, [&](int parameter, Eigen::Index first, const Eigen::MatrixXd& part) {
        gradient[parameter] =
            prior_grad.block(first, first, part.rows(), part.rows()).cwiseProduct(part).sum();
      });
  backward(parameters, gradient);
  return loss;
}

// The bound is stationary in the effects and the scales, so both count as constants here.
void Likelihood::backward(std::span<const double> parameters, std::span<double> gradient) {
  for (Transition& grad : grads_) grad.set_zero(blocks_.size());
  const Eigen::Index effects = effects_.size();
  Eigen::Vector3d noise_grad = Eigen::Vector3d::Zero();
  Eigen::MatrixXd whitened_grad;
  for (const Group& group : groups_) {
    const Eigen::MatrixXd& whitened = group.tape.whitened;
    const Eigen::Index paths = group.precisions.size();
    whitened_grad.resizeLike(whitened);
    whitened_grad.bottomRows(paths) = group.precisions.matrix().asDiagonal() * group.residuals;
    whitened_grad.topRows(effects).noalias() =
        group.precisions.sum() * covariance_ * whitened.topRows(effects);
    for (Eigen::Index t = 0; t < whitened.cols(); ++t) {
      whitened_grad.col(t).head(effects) -= whitened_grad.col(t).tail(paths).sum() * effects_;
    }
    noise_grad +=
        group.noise_weights *
        group.tape.backward(transitions_, static_cast<double>(paths), whitened_grad, grads_);
  }
  for (std::size_t i = 0; i < gaps_.size(); ++i) {
    transition_backward(blocks_, parameters, gaps_[i], grads_[i], gradient);
  }
  noise_backward(parameters, noise_grad, gradient);
}

}  // namespace driftline::paths::linear

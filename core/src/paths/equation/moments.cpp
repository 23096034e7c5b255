#include "paths/equation/moments.hpp"

#include <algorithm>
#include <cmath>

#include "sde/solver.hpp"

namespace driftline::paths::equation {
namespace {

// Under a nonlinear drift, a state that is this much vaguer than the data has been lost.
constexpr double k_lost_variance = 25;

// A new path may differ from the mean by this much, though errors explain all the data's variance.
constexpr double k_least_prior = 0.01;

// Noise that grows with the level never quite vanishes, so that a measured zero has a likelihood.
constexpr double k_least_height = 1e-6;

// The usual powers of noise need no call of the library, which would take most of a step's time.
double raised(double x, double power) {
  return power == 0 ? 1 : power == 1 ? x : power == 2 ? x * x : std::pow(x, power);
}

}  // namespace

double Moments::largest_variance() const {
  double largest = 0;
  for (int c = 0; c < d; ++c) {
    if (!(covariance(c, c) <= largest)) largest = covariance(c, c);
  }
  return largest;
}

MomentSolver::MomentSolver(const Equation& equation, bool with_sensitivities)
    : equation_(equation),
      sparse_(equation),
      d_(equation.dimension()),
      columns_(with_sensitivities ? equation.coefficients() : 0),
      expected_(with_sensitivities ? equation.term_count() : sparse_.terms, 1),
      jacobian_(static_cast<std::size_t>(d_) * d_),
      scratch_(d_) {}

void MomentSolver::restart(Moments& moments) const {
  moments.d = d_;
  moments.y.assign(static_cast<std::size_t>(2 + d_ + columns_) * d_, 0);
  for (int c = 0; c < d_; ++c) {
    moments.y[c] = equation_.axes[c].mean;
    moments.y[(2 + c) * d_ + c] =
        std::max(1 - equation_.values[equation_.error_variance(c)], k_least_prior);
  }
}

std::span<const double> MomentSolver::linearise(const double* mean, const double* covariance,
                                                double* drift) {
  for (int c = 0; c < d_; ++c) {
    const Axis& axis = equation_.axes[c];
    scratch_[c] = sparse_.nonlinear ? std::clamp(mean[c], axis.floor(), axis.ceiling()) : mean[c];
    drift[c] = 0;
  }
  // By Stein's lemma, E[x f] = E[x] E[f] + the sum over j of Cov(x, x_j) E[df/dx_j].
  for (std::size_t t = 1; t < expected_.size(); ++t) {
    const Term& term = equation_.terms[t];
    const int v = term.factors.back();
    double sum = scratch_[v] * expected_[term.parent];
    for (const auto [j, power, lower] : equation_.terms[term.parent].derivatives) {
      sum += covariance[v * d_ + j] * power * expected_[lower];
    }
    expected_[t] = sum;
  }
  std::ranges::fill(jacobian_, 0);
  for (const auto [c, term, value] : sparse_.drift) drift[c] += value * expected_[term];
  for (const auto [cell, term, value] : sparse_.jacobian) {
    jacobian_[cell] += value * expected_[term];
  }
  return jacobian_;
}

double MomentSolver::rates(const double* y, double* out) {
  const std::ptrdiff_t d = d_;
  const double* const covariance = y + 2 * d;
  double* const spreading = out + 2 * d;
  const double* const a = linearise(y, covariance, out).data();
  const std::vector<double>& values = equation_.values;
  double decay = 0;
  for (int c = 0; c < d; ++c) {
    double variance = values[equation_.variance(c)];
    out[d + c] = 3 * a[c * d + c] * y[d + c];
    if (const double power = values[equation_.power(c)]; power > 0) {
      // This takes the level to be log-normal, which is exact for the powers 1/2 and 1.
      const Axis& axis = equation_.axes[c];
      const double height = std::max(axis.height(y[c]), k_least_height);
      const double level = height * (axis.mean - axis.zero());
      const double own = std::max(covariance[c * d + c], 0.0);
      const double bend = std::min(power * (2 * power - 1), 1.0);
      const double at_mean = variance * raised(height, 2 * power);
      variance = at_mean * raised(1 + own / (level * level), bend);
      out[d + c] +=
          3 * at_mean / level * (2 * power * own + std::max(bend, 0.0) * y[d + c] / level);
    }
    scratch_[c] = variance;
    decay = std::max(decay, -2 * a[c * d + c]);
    for (int j = 0; j <= c; ++j) {
      double sum = variance;
      if (j < c) {
        const double correlation = values[equation_.correlation(c, j)];
        sum = correlation == 0 ? 0 : correlation * std::sqrt(variance * scratch_[j]);
      }
      for (int k = 0; k < d; ++k) {
        sum += a[c * d + k] * covariance[j * d + k] + a[j * d + k] * covariance[c * d + k];
      }
      spreading[c * d + j] = spreading[j * d + c] = sum;
    }
  }
  for (int c = 0; c < d && columns_ > 0; ++c) {
    double* const row = spreading + d * d + static_cast<std::ptrdiff_t>(c) * columns_;
    std::fill_n(row, columns_, 0.0);
    std::ranges::copy(expected_, row + equation_.coefficient(c, 0));
    for (std::ptrdiff_t k = 0; k < d; ++k) {
      const double slope = a[c * d + k];
      const double* const from = covariance + d * d + k * columns_;
      for (int i = 0; i < columns_; ++i) row[i] += slope * from[i];
    }
  }
  return decay;
}

void MomentSolver::step(Moments& moments, double length) {
  solver_.step(moments.y, length, [&](const double* y, double* out) { return rates(y, out); });
}

void MomentSolver::advance(Moments& moments, double duration) {
  if (duration > k_most_steps * equation_.step) return restart(moments);
  const sde::Stretch stretch(duration, equation_.step);
  const double most = sparse_.nonlinear ? k_lost_variance : 1e100;
  for (int i = 0; i < stretch.steps(); ++i) {
    step(moments, i < stretch.whole ? equation_.step : stretch.rest);
    if (!(moments.largest_variance() < most)) return restart(moments);
  }
}

double MomentSolver::measurement_variance(const Moments& moments, int c) const {
  return std::max(moments.covariance(c, c), 0.0) + equation_.values[equation_.error_variance(c)] +
         k_least_variance;
}

void MomentSolver::measure(Moments& moments, int c, double x) {
  const std::ptrdiff_t d = d_;
  double* const covariance = &moments.y[2 * d];
  const double variance = measurement_variance(moments, c);
  const double innovation = x - moments.mean(c);
  // This is 1 less the coordinate's own gain, in a form that keeps its precision near 0.
  const double kept = (equation_.values[equation_.error_variance(c)] + k_least_variance) / variance;
  // The solver's error can leave a tiny covariance indefinite, and the gains must not follow it.
  for (int i = 0; i < d; ++i) {
    const double most = std::sqrt(std::max(covariance[i * d + i], 0.0) * variance * (1 - kept));
    scratch_[i] = std::clamp(covariance[c * d + i], -most, most);
  }
  double* const sensitivities = covariance + d * d;
  double* const own = sensitivities + static_cast<std::ptrdiff_t>(c) * columns_;
  for (std::ptrdiff_t i = 0; i < d; ++i) {
    const double gain = scratch_[i] / variance;
    moments.y[i] += gain * innovation;
    for (int j = 0; j < d; ++j) covariance[i * d + j] -= gain * scratch_[j];
    for (int p = 0; p < columns_ && i != c; ++p) sensitivities[i * columns_ + p] -= gain * own[p];
  }
  for (int i = 0; i < d; ++i) covariance[c * d + i] = covariance[i * d + c] = kept * scratch_[i];
  for (int p = 0; p < columns_; ++p) own[p] *= kept;
  moments.y[d + c] *= kept * kept * kept;
}

}  // namespace driftline::paths::equation

#include "snapshots/weak_form/moment_start.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driftline::snapshots {
namespace {

// Slopes are tried at this many points on each side of 0, closer together near it.
constexpr int k_slopes = 200;

// One gap leaves the slope open, and this weight of its square then prefers a gentle one.
constexpr double k_ridge = 1e-5;

// These keep a snapshot that is a single point, or a fit that needs no noise, from giving a zero.
constexpr double k_least_variance = 1e-4;
constexpr double k_least_sigma = 0.1;  // This is a share of the snapshots' standard deviation.

// A fit that misses by more than half a standard deviation a gap is of the wrong kind, and its
// slope means nothing. A mean that falls and then rises, for one, is fitted best by forgetting the
// start.
constexpr double k_worst_misfit = 0.25;

struct Moments {
  double mean = 0, variance = 0;
};

struct Gap {
  double duration;
  Moments start, end;
};

Moments moments(const Series& series, int snapshot, Role role, int k) {
  double total = 0, sum = 0, squares = 0;
  for (std::size_t i = 0; i < series.size(snapshot); ++i) {
    const double weight = series.weight(snapshot, role, i), x = series.point(snapshot, i)[k];
    total += weight;
    sum += weight * x;
    squares += weight * x * x;
  }
  const double mean = sum / total;
  return {mean, std::max(squares / total - mean * mean, k_least_variance)};
}

// This fits y = coefficient * x by weighted least squares.
struct Proportion {
  void add(double x, double y, double weight) {
    xx += weight * x * x;
    xy += weight * x * y;
    yy += weight * y * y;
  }
  [[nodiscard]] double best() const { return xy / xx; }
  [[nodiscard]] double cost(double coefficient) const {
    return yy - 2 * coefficient * xy + coefficient * coefficient * xx;
  }

  double xx = 0, xy = 0, yy = 0;
};

// This is dX = (intercept + slope * X) dt + sigma dW, with the misfit of its moments.
struct Process {
  double slope = 0, sigma = 0, cost = 0;
  std::vector<double> intercepts;  // Each condition has its own.
};

// Returns the integral of exp(rate * t) up to `duration`.
double accrued(double rate, double duration) {
  return rate == 0 ? duration : std::expm1(rate * duration) / rate;
}

// Each misfit is weighed by its sampling error.
Process fit_at_slope(const std::vector<std::vector<Gap>>& conditions, double slope,
                     double least_sigma, bool sigma_given) {
  Process process{.slope = slope, .cost = k_ridge * slope * slope};
  Proportion noise;
  for (const std::vector<Gap>& gaps : conditions) {
    Proportion push;
    for (const auto& [duration, start, end] : gaps) {
      const double kept = std::exp(slope * duration);
      push.add(accrued(slope, duration), end.mean - kept * start.mean, 1 / end.variance);
      noise.add(accrued(2 * slope, duration), end.variance - kept * kept * start.variance,
                0.5 / (end.variance * end.variance));
    }
    process.intercepts.push_back(push.best());
    process.cost += push.cost(push.best());
  }
  process.sigma = std::max(sigma_given ? 0 : std::sqrt(std::max(noise.best(), 0.0)), least_sigma);
  process.cost += noise.cost(process.sigma * process.sigma);
  return process;
}

// Returns the weights of the covariates, and last the bias, that best give each condition's
// intercept. The indicators of a category are collinear, and gradient descent from zero then finds
// the smallest such weights.
std::vector<double> regress(const TrainingPoints& population,
                            const std::vector<double>& intercepts) {
  constexpr int k_iterations = 100;
  std::vector<std::vector<double>> inputs;
  double squares = 0;
  for (const Series& series : population.series) {
    const float* point = series.point(0, 0);
    std::vector<double>& input =
        inputs.emplace_back(point + series.dimension(), point + series.width());
    input.push_back(1);
    for (const double value : input) squares += value * value;
  }
  std::vector<double> weights(inputs.front().size());
  for (int iteration = 0; iteration < k_iterations; ++iteration) {
    const std::vector<double> before = weights;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const double error =
          std::inner_product(before.begin(), before.end(), inputs[i].begin(), -intercepts[i]);
      for (std::size_t v = 0; v < weights.size(); ++v) weights[v] -= error * inputs[i][v] / squares;
    }
  }
  return weights;
}

}  // namespace

void start_from_moments(const TrainingPoints& population, bool sigma_given, sde::Sde& sde) {
  const nn::Layer& layer = sde.polynomial.layers.front();
  const nn::Floats given = sde.sigma();
  std::vector<double> sigma(population.dimension());
  int gap_count = 0;
  for (const Series& series : population.series) gap_count += series.snapshots() - 1;
  for (int k = 0; k < population.dimension(); ++k) {
    std::vector<std::vector<Gap>> conditions;
    for (const Series& series : population.series) {
      std::vector<Gap>& gaps = conditions.emplace_back();
      for (int s = 1; s < series.snapshots(); ++s) {
        gaps.push_back({series.time(s) - series.time(s - 1), moments(series, s - 1, Role::start, k),
                        moments(series, s, Role::end, k)});
      }
    }
    const double least_sigma =
        sigma_given ? given[k] : k_least_sigma * std::max(population.deviation[k], 0.01);
    const Process steady = fit_at_slope(conditions, 0, least_sigma, sigma_given);
    Process best = steady;
    for (int i = -k_slopes; i <= k_slopes; ++i) {
      // Euler's scheme is accurate only for slopes well below the inverse of its step.
      const double slope = std::pow(static_cast<double>(i) / k_slopes, 3) / (4 * sde.step);
      const Process process = fit_at_slope(conditions, slope, least_sigma, sigma_given);
      if (process.cost < best.cost) best = process;
    }
    if (best.cost > k_worst_misfit * gap_count) best = steady;
    const auto set = [&](int variable, double value) {
      sde.parameters.values()[layer.offset + variable * layer.stride() + k] =
          static_cast<float>(value);
    };
    const std::vector<double> weights = regress(population, best.intercepts);
    set(k, best.slope);
    for (int v = 0; v < population.covariates(); ++v) set(population.dimension() + v, weights[v]);
    set(layer.inputs, weights.back());  // The bias follows the variables' weights.
    sigma[k] = best.sigma;
  }
  if (!sigma_given) sde.set_sigma(sigma);
  sde.parameters.refresh();
}

}  // namespace driftline::snapshots

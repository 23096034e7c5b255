// The linear model's recursions, against the dense Gaussian process that they stand for.
#include <gtest/gtest.h>

#include <Eigen/Cholesky>
#include <cmath>
#include <numbers>

#include "base/random.hpp"
#include "paths/linear/channel_filter.hpp"
#include "paths/linear/fitting/channel_fit.hpp"
#include "paths/linear/fitting/likelihood.hpp"

namespace driftline::paths::linear {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;

struct Point {
  std::size_t path;
  double time;
  std::vector<double> inputs;
  double value;
};

// Every kind of block, one covariate and one event, on three paths with uneven times.
class StateSpace : public testing::Test {
 protected:
  StateSpace() {
    base::Random random(3);
    channel.design = {.cycle = true,
                      .curve = Curve::through({0.1, 0.3, 0.5, 0.7, 0.9}, 5),
                      .seasons = {{false, {1, 2}}},
                      .covariates = 1,
                      .exposure_scale = {1, 2},
                      .pilot_curve = {-1, -0.5, 0.3, 0.4, 0.8},
                      .pilot_response = {0.6, 0.3},
                      .pilot_tilt = {-0.4, 0.5}};
    for (int i = 0; i < channel.design.parameter_count(); ++i) {
      channel.parameters.push_back(-1 + 0.3 * random.normal());
    }
    channel.parameters[k_scale_freedom] = std::log(1e8);  // All paths have one scale.
    for (std::size_t path = 0; path < 3; ++path) {
      ObservedPath& observed = paths.emplace_back();
      const double covariate = random.normal();
      double time = 0.1;
      for (std::size_t row = 0; row < 7; ++row) {
        // Gaps are whole multiples of 1/1024, which a float holds exactly.
        time = std::round(1024 * (time + 0.01 + 0.1 * random.uniform())) / 1024;
        points.push_back(
            {path, time, {covariate, random.uniform(), random.uniform()}, 0.5 * random.normal()});
        observed.add(row, time, points.back().value, points.back().inputs);
      }
    }
  }

  // The covariance of one path's own deviations at two points, from the textbook kernels.
  double own_covariance(const Point& a, const Point& b) const {
    const std::vector<double>& p = channel.parameters;
    const auto size = [&](int i) { return std::exp(p[i]); };
    const auto variance = [&](int i) { return std::exp(2 * p[i]); };
    const auto pair = [&](int i, double a0, double a1, double b0, double b1) {
      return variance(i) * a0 * b0 + variance(i + 1) * a1 * b1 +
             size(i) * size(i + 1) * std::tanh(p[i + 2]) * (a0 * b1 + a1 * b0);
    };
    const double s = a.time, t = b.time, lag = std::abs(s - t), first = std::min(s, t);
    double sum = pair(k_level, 1, s, 1, t) + variance(k_walk) * first;

    const double bend = size(k_bend_length);
    sum +=
        variance(k_bend) * bend * bend *
        (2 * first / bend + std::exp(-s / bend) + std::exp(-t / bend) - std::exp(-lag / bend) - 1);
    const double smooth = std::sqrt(3) * lag / size(k_smooth_length);
    sum += variance(k_smooth) * (1 + smooth) * std::exp(-smooth);
    sum += variance(k_decay) *
           (std::exp(-lag / size(k_decay_length)) +
            (variance(k_decay_start) - 1) * std::exp(-(s + t) / size(k_decay_length)));
    const double turn = 2 * std::numbers::pi * lag;
    sum += variance(k_cycle) * std::exp(-lag / size(k_cycle_length)) *
           std::cos(turn / size(k_cycle_period));
    for (const int order : {1, 2}) {
      const int i = k_first_season;
      sum += (variance(i) * std::pow(order, -2 * p[i + 1]) +
              variance(i + 2) * std::pow(order, -2 * p[i + 3]) * first) *
             std::cos(order * turn / size(i + 4));
    }

    const VectorXd u = features(a).loading.tail(4), v = features(b).loading.tail(4);
    sum += pair(k_amplitude, u[0], u[1], v[0], v[1]) + pair(k_response, u[2], u[3], v[2], v[3]);
    return sum + u[2] * v[2] * variance(k_response_decay) *
                     std::exp(-lag / size(k_response_decay_length));
  }

  Features features(const Point& point) const {
    Features found;
    channel.design.features(point.time, point.inputs, found);
    return found;
  }

  // `shared` is the covariance of the shared effects.
  MatrixXd covariance(const std::vector<Point>& at, const MatrixXd& shared) const {
    MatrixXd all(at.size(), at.size());
    for (int i = 0; i < all.rows(); ++i) {
      for (int j = 0; j < all.cols(); ++j) {
        all(i, j) = features(at[i]).regressors.dot(shared * features(at[j]).regressors) +
                    (at[i].path == at[j].path ? own_covariance(at[i], at[j]) : 0);
      }
      all(i, i) +=
          noise_variances(channel.parameters).cwiseProduct(features(at[i]).noise_weights).sum();
    }
    return all;
  }

  Channel channel;
  Observations paths;
  std::vector<Point> points;
};

TEST_F(StateSpace, LikelihoodIsThatOfTheDenseGaussian) {
  VectorXd values(points.size());
  for (int i = 0; i < values.size(); ++i) values[i] = points[i].value;
  const Eigen::LLT<MatrixXd> dense(
      covariance(points, effects_prior(channel.design, channel.parameters)));
  const double expected = 0.5 * values.dot(dense.solve(values)) +
                          dense.matrixLLT().diagonal().array().log().sum() +
                          0.5 * static_cast<double>(points.size()) * std::log(2 * std::numbers::pi);
  EXPECT_NEAR(Likelihood(channel.design, paths).evaluate(channel.parameters, {}), expected, 1e-4);
}

TEST_F(StateSpace, GradientMatchesFiniteDifferences) {
  channel.parameters[k_scale_freedom] = std::log(6);
  Likelihood likelihood(channel.design, paths);
  std::vector<double> gradient(channel.parameters.size());
  // Each evaluation starts from the scales of the one before, so a few of them settle those.
  for (int i = 0; i < 5; ++i) likelihood.evaluate(channel.parameters, gradient);
  for (std::size_t i = 0; i < gradient.size(); ++i) {
    const auto nudged = [&](double by) {
      std::vector<double> parameters = channel.parameters;
      parameters[i] += by;
      return likelihood.evaluate(parameters, {});
    };
    EXPECT_NEAR(gradient[i], (nudged(1e-4) - nudged(-1e-4)) / 2e-4, 1e-4) << "parameter " << i;
  }
}

TEST_F(StateSpace, FilterGivesTheDenseConditionalDistribution) {
  estimate_effects(channel, paths);
  channel.effects_root.setZero();  // The shared effects are taken as known.
  channel.design.curve.growth.assign(3, 0);
  const InputLayout layout{.centre = {0}, .scale = {1}, .least = {-9}, .most = {9}};
  const std::vector<Point> path(points.begin(), points.begin() + 7);
  const MatrixXd all = covariance(path, channel.effects_root);
  VectorXd means(7), values(7);
  for (int i = 0; i < 7; ++i) {
    means[i] = features(path[i]).regressors.dot(channel.effects);
    values[i] = path[i].value;
  }

  ChannelFilter filter(channel, layout);
  filter.start(0, 0);
  for (int seen = 1; seen < 7; ++seen) {
    filter.observe(path[seen - 1].time, path[seen - 1].inputs, path[seen - 1].value);
    const VectorXd weights = all.topLeftCorner(seen, seen).llt().solve(all.col(6).head(seen));
    const ChannelFilter::Parts last = filter.forecast_parts(path[6].time, path[6].inputs);
    EXPECT_NEAR(last.mean, means[6] + weights.dot((values - means).head(seen)), 1e-6);
    EXPECT_NEAR(last.own, all(6, 6) - weights.dot(all.col(6).head(seen)), 1e-6);
  }
}

}  // namespace
}  // namespace driftline::paths::linear

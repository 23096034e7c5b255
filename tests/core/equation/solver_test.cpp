#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "equation/equations.hpp"
#include "paths/equation/likelihood.hpp"
#include "paths/equation/outlook.hpp"
#include "paths/equation/subsets.hpp"

namespace driftline::paths::equation {
namespace {

Moments exactly(std::vector<double> point) {
  const auto d = point.size();
  point.resize((2 + d) * d);
  return {static_cast<int>(d), point};
}

// The mean, and the quantiles at the scores -2 and 2.
Predictions outlook_at(const Equation& equation, double start, double lead) {
  Predictions out({-2, 2}, 1, 1);
  Outlook outlook(equation);
  outlook.start(exactly({start}));
  outlook.write(lead, out, 0);
  return out;
}

Equation lorenz(double step) {
  return equation_of(3,
                     {{0, {0}, -10},
                      {0, {1}, 10},
                      {1, {0}, 28},
                      {1, {1}, -1},
                      {1, {0, 2}, -1},
                      {2, {2}, -8.0 / 3},
                      {2, {0, 1}, 1}},
                     step);
}

TEST(Outlook, GivesTheExactTransitionOfAnOrnsteinUhlenbeckProcess) {
  Equation ou = equation_of(1, {{0, {}, 8}, {0, {0}, -2}}, 0.02);
  ou.values[ou.variance(0)] = 0.09;
  ou.values[ou.error_variance(0)] = 0.01;
  const double mean = 4 - 3 * std::exp(-2 * 0.73);
  const double deviation = std::sqrt(0.09 / 4 * (1 - std::exp(-4 * 0.73)) + 0.01);
  const Predictions out = outlook_at(ou, 1, 0.73);
  EXPECT_NEAR(out.values[0], mean, 1e-6);
  EXPECT_NEAR(out.values[1], mean - 2 * deviation, 1e-6);
  EXPECT_NEAR(out.values[2], mean + 2 * deviation, 1e-6);
}

TEST(Outlook, GivesTheLogNormalQuantilesOfGeometricBrownianMotion) {
  Equation gbm = equation_of(1, {{0, {0}, 0.5}}, 0.02);
  gbm.values[gbm.variance(0)] = 0.36;
  gbm.values[gbm.power(0)] = 1;
  const Predictions out = outlook_at(gbm, 2, 1);
  EXPECT_NEAR(out.values[0], 2 * std::exp(0.5), 1e-6);
  EXPECT_NEAR(out.values[1], 2 * std::exp(0.5 - 0.18 - 1.2), 1e-5);
  EXPECT_NEAR(out.values[2], 2 * std::exp(0.5 - 0.18 + 1.2), 1e-5);
}

TEST(Outlook, SpreadsOverBothWellsInTheLongRun) {
  Equation well = equation_of(1, {{0, {0}, 1}, {0, {0, 0, 0}, -1}}, 0.2);
  well.values[well.variance(0)] = 0.5;
  const Predictions out = outlook_at(well, 1, 40);
  // Under the Boltzmann density, exp(2x^2 - x^4), 2.3% of the mass lies above 1.44.
  EXPECT_NEAR(out.values[0], 0, 0.1);
  EXPECT_NEAR(out.values[1], -1.44, 0.1);
  EXPECT_NEAR(out.values[2], 1.44, 0.1);
}

TEST(Solvers, AgreeWithTheMomentsOfASquareRootProcess) {
  Equation cir = equation_of(1, {{0, {}, 2}, {0, {0}, -2}}, 0.05);
  cir.values[cir.variance(0)] = 0.64;
  cir.values[cir.power(0)] = 0.5;
  const double fade = std::exp(-1);
  const double variance = 0.32 * (2 * (fade - fade * fade) + (1 - fade) * (1 - fade) / 2);
  Moments moments = exactly({2});
  MomentSolver(cir).advance(moments, 0.5);
  EXPECT_NEAR(moments.mean(0), 1 + fade, 1e-5);
  EXPECT_NEAR(moments.covariance(0, 0), variance, 1e-5);

  ParticleSolver solver(cir, false);
  base::Random random(1);
  std::vector<double> states = solver.draw(exactly({2}), 20000, random);
  for (int i = 0; i < 10; ++i) solver.step(states, 0.05, random);
  const Eigen::ArrayXd offsets = Eigen::Map<Eigen::ArrayXd>(states.data(), 20000) - 1 - fade;
  EXPECT_NEAR(offsets.mean(), 0, 0.01);
  EXPECT_NEAR(offsets.square().mean() / variance, 1, 0.04);
  EXPECT_NEAR(offsets.cube().mean() / moments.third(0), 1, 0.15);
}

TEST(MomentSolver, TakesExactNormalExpectationsOfMonomials) {
  const Equation equation = equation_of(2, {{0, {0, 0, 0}, 1}, {1, {0, 0, 1}, 1}}, 1);
  const std::vector<double> mean{2, 3}, covariance{0.5, 0.2, 0.2, 0.4};
  std::vector<double> drift(2);
  MomentSolver solver(equation);
  const auto jacobian = solver.linearise(mean.data(), covariance.data(), drift.data());
  EXPECT_NEAR(drift[0], 8 + 3 * 2 * 0.5, 1e-12);
  EXPECT_NEAR(drift[1], (4 + 0.5) * 3 + 2 * 2 * 0.2, 1e-12);
  EXPECT_NEAR(jacobian[2], 2 * (6 + 0.2), 1e-12);
}

TEST(MomentSolver, IsOfFourthOrder) {
  const auto error = [](double step) {
    const Equation logistic = equation_of(1, {{0, {0}, 1}, {0, {0, 0}, -1}}, step);
    return outlook_at(logistic, 0.1, 2).values[0] - 1 / (1 + 9 * std::exp(-2));
  };
  EXPECT_NEAR(std::log2(error(0.1) / error(0.05)), 4, 0.2);
}

TEST(MomentSolver, HasTheSensitivitiesThatFiniteDifferencesGive) {
  const auto solve = [](const Equation& equation) {
    Moments moments = exactly({1, 3, 20});
    moments.y.resize(moments.y.size() + 3UL * equation.coefficients());
    MomentSolver(equation, true).advance(moments, 0.11);
    return moments;
  };
  const Moments at = solve(lorenz(0.02));
  for (int place = 0; place < 60; ++place) {
    Equation up = lorenz(0.02), down = up;
    up.values[place] += 1e-7;
    down.values[place] -= 1e-7;
    const double slope = (solve(up).mean(1) - solve(down).mean(1)) / 2e-7;
    EXPECT_NEAR(at.sensitivities(1)[place], slope, 1e-5 * (1 + std::abs(slope))) << place;
  }
}

TEST(Likelihood, IsThatOfTheExactTransitionsAndHasItsGradient) {
  const table::Dataset data{.schema = {.coordinates = {"x"}},
                            .starts = {0, 4},
                            .times = {0, 0.3, 0.35, 1.2},
                            .values = {1, 0.7, NAN, 0.4}};
  const auto exact = [](double rate, double noise) {
    double deviance = 0;
    for (const auto& [from, to, gap] : {std::tuple{1.0, 0.7, 0.3}, {0.7, 0.4, 0.9}}) {
      const double variance = noise * std::expm1(2 * rate * gap) / (2 * rate);
      deviance += std::log(variance) + std::pow(to - from * std::exp(rate * gap), 2) / variance;
    }
    return deviance;
  };
  Equation ou = equation_of(1, {{0, {0}, -2}}, 0.01);
  ou.values[ou.variance(0)] = 0.2;
  base::Executor executor(1);
  const std::vector<Probe> probes{{ou.coefficient(0, 1), 1e-7}, {ou.variance(0), 1e-7}};
  const Likelihood at =
      likelihood(ou, data, std::vector<equation::Run>{{0, 4}}, probes, false, executor);
  EXPECT_EQ(at.count, 2);
  EXPECT_NEAR(at.deviance, exact(-2, 0.2), 1e-6);
  EXPECT_NEAR(at.score[0], (exact(-2 - 1e-5, 0.2) - exact(-2 + 1e-5, 0.2)) / 4e-5, 1e-4);
  EXPECT_NEAR(at.score[1], (exact(-2, 0.2 - 1e-5) - exact(-2, 0.2 + 1e-5)) / 4e-5, 1e-4);
}

TEST(SubsetRegression, FindsTwoVariablesThatOnlyPayTogether) {
  Eigen::MatrixXd a(3, 3);
  a << 100, 99, 0, 99, 100, 0, 0, 0, 100;
  const Eigen::VectorXd b = a * Eigen::Vector3d(5, -5, 0.1);
  SubsetRegression regression(a, b);
  EXPECT_NEAR(regression.search(std::vector{10.0, 10.0, 10.0}), -50 + 20, 1e-9);
  EXPECT_NEAR(regression.value(0), 5, 1e-9);
  EXPECT_NEAR(regression.standard_error(1), std::sqrt(100.0 / 199), 1e-9);
  EXPECT_FALSE(regression.has(2));
  regression.toggle(1);
  EXPECT_NEAR(regression.value(0), 0.05, 1e-9);
}

}  // namespace
}  // namespace driftline::paths::equation

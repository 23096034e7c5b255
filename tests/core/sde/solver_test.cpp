#include "sde/solver.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <set>

#include "gradient_check.hpp"
#include "sde/sdes.hpp"

namespace driftline::sde {
namespace {

nn::Matrix simulated(const Sde& sde, nn::Matrix points, int count, double duration) {
  base::Random noise(7);
  Solver(sde).advance(points.from(0), count, 0, duration, noise);
  return points;
}

TEST(Solver, GradientsMatchFiniteDifferencesInEveryFamily) {
  constexpr int k_count = 5;
  constexpr double k_duration = 0.35;  // three steps and a half
  for (const DriftShape& shape : {DriftShape{.dimension = 5},
                                  {.dimension = 2, .degree = 3},
                                  {.dimension = 3, .degree = 2, .timed = true},
                                  {.dimension = 4, .timed = true, .hidden = {6, 6}}}) {
    base::Random random(1);
    Sde sde(shape, 0.1);
    randomise(sde.parameters, random, 0.3);
    if (shape.dimension == 3) {
      sde.diffusion.power = {0.5, 0, 1};
      sde.diffusion.zero = {-5, 0, -4};
      sde.set_sigma({0.5, 1, 0.2});
    }
    const nn::Matrix start = random_points(shape.dimension, k_count, random);
    nn::Matrix grads = random_points(shape.dimension, k_count, random);
    const nn::Matrix weights = grads;

    nn::Floats gradient(sde.parameters.values().size());
    Solver solver(sde);
    solver.reset(gradient.data());
    nn::Matrix points = start;
    base::Random noise(7);
    solver.advance(points.from(0), k_count, 0, k_duration, noise);
    solver.backward(grads.from(0), k_count, 4);
    solver.flush();

    expect_gradient(sde.parameters, gradient, [&] {
      const nn::Matrix end = simulated(sde, start, k_count, k_duration);
      return std::inner_product(end[0], end[k_count], weights[0], 0.0);
    });
  }
}

TEST(Solver, TheKineticEnergyHasItsClosedFormGradient) {
  // With a constant drift b, half the integral of its square has the gradient b T in b.
  const Sde sde = linear_sde(1, 0, 3, 0, 0.1);
  nn::Floats gradient(sde.parameters.values().size());
  Solver solver(sde);
  solver.reset(gradient.data());
  nn::Matrix point(1, 1), grad(1, 1);
  base::Random noise(0);
  solver.advance(point.from(0), 1, 0, 0.5, noise);
  solver.backward(grad.from(0), 1, 5, 1);
  solver.flush();
  EXPECT_NEAR(gradient[sde.polynomial.layers[0].bias_offset()], 1.5, 1e-6);
}

TEST(Solver, GivesTheMomentsOfAnOrnsteinUhlenbeckProcess) {
  constexpr int k_count = 8000;
  const nn::Matrix end =
      simulated(linear_sde(2, -2, 4, 0.5, 0.01), nn::Matrix(2, k_count), k_count, 0.505);
  const double mean = 2 * (1 - std::pow(0.98, 50.5));
  double sum = 0, squares = 0, products = 0;
  for (int i = 0; i < k_count; ++i) {
    sum += end[i][0];
    squares += (end[i][0] - mean) * (end[i][0] - mean);
    products += (end[i][0] - mean) * (end[i][1] - mean);
  }
  EXPECT_NEAR(sum / k_count, mean, 0.01);
  EXPECT_NEAR(squares / k_count, 0.25 / 4 * (1 - std::exp(-4 * 0.505)), 0.003);
  EXPECT_NEAR(products / k_count, 0, 0.003);
}

// Proposition 3 of Ma et al.: a drift error eps moves a path by at most eps / K (exp(K T) - 1).
TEST(Solver, ADriftErrorGrowsAsTheBoundSaysWhereItIsTight) {
  constexpr int k_count = 20;
  constexpr float k_lipschitz = 1.5, k_error = 0.25;
  const double bound = k_error / k_lipschitz * (std::exp(k_lipschitz) - 1);
  base::Random random(2);
  const nn::Matrix start = random_points(1, k_count, random);
  std::vector<double> slack;
  for (const double step : {0.04, 0.02, 0.01}) {
    const nn::Matrix exact = simulated(linear_sde(1, k_lipschitz, 0, 1, step), start, k_count, 1);
    const nn::Matrix wrong =
        simulated(linear_sde(1, k_lipschitz, k_error, 1, step), start, k_count, 1);
    double error = 0;
    for (int i = 0; i < k_count; ++i) error += std::abs(wrong[i][0] - exact[i][0]) / k_count;
    EXPECT_LT(error, bound);
    slack.push_back(bound - error);
  }
  EXPECT_LT(slack.back(), 0.02 * bound);
  EXPECT_NEAR(slack[0] / slack[1], 2, 0.1);
  EXPECT_NEAR(slack[1] / slack[2], 2, 0.1);
}

TEST(Solver, APolynomialStopsGrowingOutsideItsBounds) {
  Sde sde({.dimension = 1, .degree = 2}, 0.01);
  sde.set_sigma({0});
  sde.parameters.values()[sde.polynomial.layers[0].stride()] = 4;  // x^2, infinite at time 1
  sde.highest = {2};
  nn::Matrix start(1, 1);
  start[0][0] = 1;
  EXPECT_NEAR(simulated(sde, start, 1, 3)[0][0], 2 + 4 * 2.5, 0.1);
}

TEST(Solver, NoiseThatGrowsWithTheStateHasItsClosedFormVariance) {
  constexpr int k_count = 20'000;
  Sde sde = linear_sde(2, 0, 0, 0.4, 0.01);
  sde.diffusion.power = {1, 0.5};
  sde.diffusion.zero = {-2, -2};  // The points start 2 above zero.
  const nn::Matrix end = simulated(sde, nn::Matrix(2, k_count), k_count, 1);
  double geometric = 0, root = 0;
  for (int i = 0; i < k_count; ++i) {
    geometric += end[i][0] * end[i][0] / k_count;
    root += end[i][1] * end[i][1] / k_count;
  }
  EXPECT_NEAR(geometric, 4 * std::expm1(0.16), 0.04);
  EXPECT_NEAR(root, 2 * 0.16, 0.015);
}

TEST(Solver, NoiseIsIndependentAndHasNormalTails) {
  constexpr int k_count = 125'000, k_dimension = 16;
  constexpr double k_draws = k_count * k_dimension;
  const nn::Matrix end =
      simulated(linear_sde(k_dimension, 0, 0, 1, 1), nn::Matrix(k_dimension, k_count), k_count, 1);
  std::set<std::pair<float, float>> pairs;
  for (int i = 0; i < k_count; ++i) pairs.emplace(end[i][0], end[i][1]);
  EXPECT_EQ(pairs.size(), k_count);
  for (const double level : {-4.2, -3.0, -1.0, 0.0, 0.2, 2.0, 3.7, 4.2}) {
    const double chance = std::erfc(level / std::sqrt(2)) / 2;
    const auto above = std::count_if(end[0], end[k_count], [&](float x) { return x > level; });
    EXPECT_NEAR(above, k_draws * chance, 3.5 * std::sqrt(k_draws * chance * (1 - chance))) << level;
  }
}

TEST(Solver, CovariatesSteerEachPoint) {
  Sde sde({.dimension = 1, .degree = 0, .covariates = 1}, 0.1);
  sde.set_sigma({0});
  sde.parameters.values()[sde.polynomial.layers[0].stride()] = 3;
  nn::Matrix points(1, 2), covariates(1, 2);
  covariates[1][0] = -1;
  Solver solver(sde);
  solver.set_covariates(covariates.from(0));
  base::Random random(0);
  solver.advance(points.from(0), 2, 0, 1, random);
  EXPECT_EQ(points[0][0], 0);
  EXPECT_NEAR(points[1][0], -3, 1e-5);
}

TEST(MeanPath, IsTheNaturalSplineAndGoesOnStraight) {
  const MeanPath path({0, 1, 2}, {0, 5, 1, 5, 0, 5});  // 1.5 t - t^3 / 2 on the first gap, and 5
  EXPECT_NEAR(path.at(0.5, 0).position, 0.6875, 1e-12);
  EXPECT_NEAR(path.at(0.5, 0).velocity, 1.125, 1e-12);
  EXPECT_NEAR(path.at(4, 0).position, -3, 1e-12);
  EXPECT_NEAR(path.at(-1, 0).position, -1.5, 1e-12);
  EXPECT_NEAR(path.at(1.3, 1).position, 5, 1e-12);
}

TEST(MeanPath, DoesNotSwingAfterNearlyEqualTimes) {
  const MeanPath path({0, 1, 1.000001, 2}, {0, 0, 0.1, 0.1});
  for (const double time : {0.5, 1.5}) EXPECT_LT(std::abs(path.at(time, 0).position), 0.5);
}

}  // namespace
}  // namespace driftline::sde

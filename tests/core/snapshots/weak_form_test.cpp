#include "snapshots/weak_form/weak_form.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "gradient_check.hpp"
#include "snapshots/populations.hpp"

namespace driftline::snapshots {
namespace {

// Far from linear, unlike a new one.
Critic curved_critic(int dimension, base::Random& random) {
  Critic critic(dimension, random);
  randomise(critic.raw, random, 0.4);
  critic.normalise(200);
  for (int k = 0; k < dimension; ++k) {
    critic.centre[k] = 0.1F * k;
    critic.gain[k] = 3 + k;
  }
  return critic;
}

// In double precision, and by none of the product's code.
double value(const Critic& critic, std::vector<double> x) {
  for (std::size_t k = 0; k < x.size(); ++k) x[k] = (x[k] - critic.centre[k]) * critic.gain[k];
  const nn::Floats& weights = critic.weights.values();
  for (const nn::Layer& layer : critic.network.layers) {
    std::vector<double> next(layer.outputs);
    for (int o = 0; o < layer.outputs; ++o) {
      double sum = weights[layer.bias_offset() + o];
      for (int i = 0; i < layer.inputs; ++i) {
        sum += x[i] * weights[layer.offset + i * layer.stride() + o];
      }
      next[o] = layer.outputs > 1 ? std::tanh(sum) : sum;
    }
    x = next;
  }
  return x[0];
}

TEST(Generator, GivesTheGradientAndTheLaplacian) {
  constexpr int k_count = 4, k_dimension = 3;
  constexpr double k_nudge = 1e-4;
  base::Random random(1);
  const Critic critic = curved_critic(k_dimension, random);
  nn::Matrix points = random_points(k_dimension, k_count, random);
  Generator generator(k_dimension);
  for (int k = 0; k < k_dimension; ++k) {
    nn::Matrix along(k_dimension, k_count), still(k_dimension, k_count);
    nn::Floats sigma(k_dimension), silence(k_dimension);
    sigma[k] = 2;
    for (int i = 0; i < k_count; ++i) along[i][k] = 1;
    for (int i = 0; i < k_count; ++i) {
      const auto shifted = [&](double shift) {
        std::vector<double> x(points[i], points[i] + k_dimension);
        x[k] += shift;
        return value(critic, x);
      };
      const double above = shifted(k_nudge), below = shifted(-k_nudge);
      EXPECT_NEAR(
          generator.forward(critic, points.from(0), along.from(0), silence.data(), k_count)[i][0],
          (above - below) / (2 * k_nudge), 2e-5);
      EXPECT_NEAR(
          generator.forward(critic, points.from(0), still.from(0), sigma.data(), k_count)[i][0],
          2 * (above + below - 2 * shifted(0)) / (k_nudge * k_nudge), 2e-4);
    }
  }
}

TEST(Critic, HasALipschitzConstantOfOneOrLess) {
  base::Random random(2);
  Critic critic(2, random);
  randomise(critic.raw, random, 50);
  for (const nn::Layer& layer : critic.network.layers) {
    std::fill_n(&critic.raw.values()[layer.bias_offset()], layer.outputs, 0.F);
  }
  critic.normalise(200);
  double steepest = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<double> a{random.normal(), random.normal()},
        b{random.normal(), random.normal()};
    steepest = std::max(
        steepest, (value(critic, a) - value(critic, b)) / std::hypot(a[0] - b[0], a[1] - b[1]));
  }
  EXPECT_LE(steepest, 1);
  EXPECT_GT(steepest, 0.01);
}

class ObjectiveGradient : public testing::Test {
 protected:
  ObjectiveGradient() {
    randomise(sde.parameters, random, 0.5);
    objective.simulate(population, 0, 2, 3, random);
  }
  double evaluate(const WeakObjective::Grads& grads = {}) {
    base::Random same(4);
    return 10 * objective.evaluate(critic, 2, 0, same, grads);
  }

  base::Random random{3};
  Series population =
      population_of(2, {0, 0.2, 0.35}, 3, [&](double) { return 0.3 * random.normal(); });
  sde::Sde sde{{.dimension = 2, .hidden = {5}}, 0.1};
  Critic critic = curved_critic(2, random);
  WeakObjective objective{sde};
};

TEST_F(ObjectiveGradient, InTheCriticPassesThroughTheNormalisation) {
  nn::Floats gradient(critic.raw.values().size());
  evaluate({.critic = gradient.data(), .factor = 10});
  critic.pull_back(gradient);
  ASSERT_GT(*std::ranges::max_element(gradient), 0.05);
  expect_gradient(critic.raw, gradient, [&] {
    critic.raw.refresh();
    critic.normalise(2);
    return evaluate();
  });
}

TEST_F(ObjectiveGradient, InTheDriftAndSigmaHoldsThePathsConstant) {
  nn::Floats gradient(sde.parameters.values().size());
  evaluate({.sde = gradient.data(), .factor = 10});
  ASSERT_GT(std::abs(gradient[sde.diffusion.log_sigma.offset]), 0.01);
  expect_gradient(sde.parameters, gradient, [&] { return evaluate(); });
}

TEST_F(ObjectiveGradient, AlongThePathsIsThatOfTheirEnds) {
  const auto along_paths = [&](nn::Floats& gradient) {
    base::Random same(4);
    const std::vector<const Critic*> critics{&critic, &critic};
    return 10 * objective.differentiate_paths(population, 0, critics, 3, same, gradient.data(), 10);
  };
  nn::Floats gradient(sde.parameters.values().size()), unused = gradient;
  along_paths(gradient);
  ASSERT_GT(std::abs(gradient[sde.diffusion.log_sigma.offset]), 0.01);
  expect_gradient(sde.parameters, gradient, [&] { return along_paths(unused); });
}

double objective_of(const sde::Sde& sde, const Series& population, const Critic& critic, int from,
                    int count, int samples, base::Random& random) {
  WeakObjective objective(sde);
  objective.simulate(population, from, 2, count, random);
  return objective.evaluate(critic, 2, samples, random, {});
}

TEST(WeakObjective, VanishesWithTheStepForTheTrueDrift) {
  base::Random random(5);
  const Critic critic = curved_critic(1, random);
  const Series population =
      population_of(1, {0, 0.4, 1}, 1, [](double time) { return std::exp(-time); });
  for (const int from : {0, 1}) {  // the many-step form, then the one-step form
    const auto at = [&](float grad, double step) {
      return objective_of(linear_sde(1, grad, 0, 0, step), population, critic, from, 1, 0, random);
    };
    EXPECT_NEAR(at(-1, 0.02) / at(-1, 0.01), 2, 0.15);
    EXPECT_NEAR(at(-1, 0.01) / at(-1, 0.005), 2, 0.15);
    EXPECT_GT(std::abs(at(-0.5, 0.005)), 30 * std::abs(at(-1, 0.005)));
  }
}

TEST(WeakObjective, VanishesWithTheRootOfTheSampleSizeForTheTrueLaw) {
  base::Random random(6);
  Critic critic = curved_critic(1, random);
  critic.centre[0] = 0.5;
  // dX = -X dt + 0.5 dW, from zero.
  const Series population = population_of(1, {0, 0.2, 0.5}, 20000, [&](double time) {
    return std::sqrt((1 - std::exp(-2 * time)) / 8) * random.normal();
  });
  const auto root_mean_square = [&](double sigma, int count, int trials) {
    const sde::Sde sde = linear_sde(1, -1, 0, sigma, 0.02);
    double squares = 0;
    for (int trial = 0; trial < trials; ++trial) {
      squares += std::pow(objective_of(sde, population, critic, 0, count, 1, random), 2);
    }
    return std::sqrt(squares / trials);
  };
  EXPECT_NEAR(root_mean_square(0.5, 8, 100) / root_mean_square(0.5, 128, 100), 4, 1.2);
  EXPECT_GT(root_mean_square(1, 4000, 2), 5 * root_mean_square(0.5, 4000, 2));
}

TEST(WeakObjective, RandomStepsStandForTheWholeSum) {
  base::Random random(7);
  const Critic critic = curved_critic(1, random);
  const Series population = population_of(1, {0, 0.25, 1}, 1, [](double) { return 1; });
  const sde::Sde sde = linear_sde(1, -3, 0, 0, 0.2);
  const double whole = objective_of(sde, population, critic, 0, 1, 0, random);
  EXPECT_NEAR(objective_of(sde, population, critic, 0, 1000, 2, random), whole,
              0.005 * std::abs(whole));
}

}  // namespace
}  // namespace driftline::snapshots

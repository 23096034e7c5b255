#include "snapshots/matching/matching.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "snapshots/populations.hpp"

namespace driftline::snapshots {
namespace {

TEST(Matcher, DoesNotShrinkTheTrueLawInManyDimensions) {
  constexpr int k_dimension = 30;
  base::Random random(3);
  const Series population = population_of(k_dimension, {0, 1}, 2000, [&](double time) {
    return std::sqrt(1 + time) * random.normal();
  });
  const auto mean_grad_in_noise = [&](double sigma) {
    const sde::Sde sde = linear_sde(k_dimension, 0, 0, sigma, 1);
    nn::Floats gradient(sde.parameters.values().size());
    Matcher matcher(sde);
    for (int run = 0; run < 20; ++run) {
      matcher.run({.series = &population, .share = 0.05F}, random, gradient.data());
    }
    const float* grads = &gradient[sde.diffusion.log_sigma.offset];
    return std::accumulate(grads, grads + k_dimension, 0.0) / k_dimension;
  };
  EXPECT_NEAR(mean_grad_in_noise(1), 0, 0.008);
  EXPECT_LT(mean_grad_in_noise(0.7), -0.015);
  EXPECT_GT(mean_grad_in_noise(1.3), 0.015);
}

}  // namespace
}  // namespace driftline::snapshots

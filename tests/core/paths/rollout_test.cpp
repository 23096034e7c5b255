#include <gtest/gtest.h>

#include "gradient_check.hpp"
#include "paths/jump_ode/rollout/schedule.hpp"
#include "paths/jump_ode/training/loss.hpp"

namespace driftline::paths::jump_ode {
namespace {

// Paths with everything at once: gaps, skipped inputs, covariates and events. One is on the grid.
void expect_rollout_gradient(Architecture architecture, Loss loss, bool curved = false) {
  const bool published = architecture == Architecture::published;
  SCOPED_TRACE(testing::Message() << "architecture " << int(architecture) << ", loss "
                                  << int(loss));
  JumpOde model({architecture, 2, 1, 1, 3, 5, 2, 2, published, true, curved},
                {.span = 12, .horizon_steps = 12, .gap = 2, .unit = 0.1, .blank_starts = true},
                training::Scaling::identity(4),
                {.change = {0.5, 0.8}, .first_mean = {0, 1}, .first_spread = {1, 0.5}});
  base::Random random(5);
  for (const nn::Network* network : {&model.field, &model.jump, &model.readout, &model.impulse}) {
    model.parameters.initialise(*network, random, 0.7F);
  }
  constexpr int k_paths = 3;
  constexpr int k_rows = 6;
  ScaledRows rows(model.shape, model.scaling);
  const auto sometimes = [&](double chance) {
    return random.uniform() < chance ? random.normal() : NAN;
  };
  for (int row = 0; row < k_paths * k_rows; ++row) {
    rows.append(std::vector{sometimes(0.7), sometimes(0.7), sometimes(0.3), sometimes(0.3)},
                row % k_rows > 0);
  }
  Schedule schedule(model, rows);
  for (int row = 0; row < k_paths * k_rows; ++row) {
    if (row % k_rows == 0) schedule.begin();
    const double time = row < k_rows ? 2 * row : 1.3 * (row % k_rows) + random.uniform();
    schedule.add_row(time, row, {.input = random.uniform() < 0.6, .reported = schedule.started()});
  }

  Rollout rollout(model);
  std::vector<PathState> paths;
  PerClass weights;
  weights.fill(0.1F);
  const auto run = [&](float* gradient) {
    rollout.forward(schedule.assign(paths),
                    {.gradient = gradient, .dropout = 0.1F, .read_after = loss == Loss::paper});
    return 0.1 * measure_loss(loss, rollout, k_paths, 2, &weights).loss;
  };
  nn::Floats gradient(model.parameters.values().size());
  run(gradient.data());
  rollout.backward(paths);
  // A small nudge, since the paper's loss bends sharply where a forecast meets its value.
  expect_gradient(model.parameters, gradient, [&] { return run(nullptr); }, 1e-3F);
}

TEST(Rollout, GradientMatchesFiniteDifferences) {
  for (const Architecture architecture : {Architecture::filter, Architecture::published}) {
    for (const Loss loss : {Loss::squared, Loss::paper}) {
      expect_rollout_gradient(architecture, loss);
    }
  }
}

TEST(Rollout, GradientOfCurvedStepsMatchesFiniteDifferences) {
  expect_rollout_gradient(Architecture::filter, Loss::squared, true);
}

TEST(Signature, OfAStraightLineIsTheExponentialHoweverItIsCut) {
  Signature signature(2, 4);
  for (const float share : {0.2F, 0.5F, 0.3F}) signature.extend(std::vector{2 * share, -3 * share});
  ASSERT_EQ(signature.terms().size(), 30U);
  EXPECT_NEAR(signature.terms()[1], -3, 1e-5);
  EXPECT_NEAR(signature.terms()[2 + 4 + 0b011], 2 * 9 / 6.0, 1e-5);
  EXPECT_NEAR(signature.terms()[2 + 4 + 8 + 0b0100], -8 * 3 / 24.0, 1e-5);
}

TEST(Signature, OfALoopHoldsItsArea) {
  Signature signature(2, 2);
  for (const auto& side : {std::vector{2.F, 0.F}, {0.F, 3.F}, {-2.F, 0.F}, {0.F, -3.F}}) {
    signature.extend(side);
  }
  EXPECT_EQ(signature.terms(), (std::vector<float>{0, 0, 0, 6, -6, 0}));
}

}  // namespace
}  // namespace driftline::paths::jump_ode

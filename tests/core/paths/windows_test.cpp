// What training shows to the jump ODE: which measurements, and on which clock.
#include <gtest/gtest.h>

#include "driftline/systems.hpp"
#include "paths/jump_ode/time_warp.hpp"
#include "paths/jump_ode/training/learner.hpp"

namespace driftline::paths::jump_ode {
namespace {

// The share of the measurements after a path's first that are inputs, this far into training.
double input_share(Options options, double progress) {
  const table::Dataset data = table::arrange(simulate("ou", {.count = 200, .observe = 1}), {});
  options.width = 4;
  base::Executor executor(1);
  PathLearner learner(data, choose_config(data.schema, summarise_paths(data), options),
                      Fold::training_on_all(data), executor);
  const JumpOde model = learner.model(learner.weights().copy());
  Schedule schedule(model, learner.windows().rows());
  base::Random random(1);
  for (std::size_t i = 0; i < 200; ++i) learner.windows().write(schedule, i, progress, random);
  const auto inputs = std::ranges::count_if(schedule.points(), &TimePoint::input);
  return static_cast<double>(inputs - 200) / (200 * 100);
}

TEST(Skipping, EachFormUsesItsShareOfTheMeasurements) {
  EXPECT_EQ(input_share({.skipping = Skipping::none}, 0.5), 1);
  EXPECT_EQ(input_share({.skipping = Skipping::all}, 0.5), 0);
  EXPECT_NEAR(input_share({.skipping = Skipping::fixed, .keep = 0.3}, 0.5), 0.3, 0.015);
  EXPECT_NEAR(input_share({.skipping = Skipping::increasing}, 0.1), 0.8, 0.015);
  EXPECT_EQ(input_share({.skipping = Skipping::increasing}, 0.5), 0);
  // Each row of the grid ends an exponential blind time with the same chance.
  EXPECT_NEAR(input_share({.skipping = Skipping::exponential, .skip_time = 0.05}, 0.5),
              1 - std::exp(-0.01 / 0.05), 0.015);
  // At the end of training, 20% see all of a path, and 35% half of it; thinning keeps 88% of that.
  EXPECT_NEAR(input_share({.skipping = Skipping::mixed}, 1), (0.2 + 0.35 / 2) * 0.88, 0.07);
}

TEST(Skipping, FollowsThePapersScheduleHoweverLongTheTraining) {
  for (const int epochs : {200, 300}) {
    const Options options{.skipping = Skipping::increasing, .epochs = epochs};
    for (const double epoch : {0.9, 25.0, 60.5, 100.0, 140.0}) {
      EXPECT_NEAR(input_share(options, epoch / epochs), std::max(0.0, 1 - std::floor(epoch) / 100),
                  epoch < 1 || epoch >= 100 ? 0 : 0.015);
    }
  }
  EXPECT_EQ(input_share({.skipping = Skipping::increasing, .epochs = 40}, 0.5), 0);
}

TEST(SolverStep, IsLongAndCurvedOnlyBetweenSparseObservations) {
  const auto config_of = [](double observe, const Options& options) {
    const table::Dataset data =
        table::arrange(simulate("ou", {.count = 200, .observe = observe}), {});
    return choose_config(data.schema, summarise_paths(data), options);
  };
  EXPECT_NEAR(config_of(0.1, {}).timing.step, 0.03, 1e-9);
  EXPECT_TRUE(config_of(0.1, {}).shape.curved);
  EXPECT_NEAR(config_of(0.9, {}).timing.step, 0.01, 1e-9);
  EXPECT_FALSE(config_of(0.9, {}).shape.curved);
  EXPECT_NEAR(config_of(0.1, {.preset = Preset::paper_gbm}).timing.step, 0.01, 1e-9);
}

TEST(DataStats, TellAFleetOfSeriesFromSubjectsOnOneCourse) {
  const auto are_series = [](const char* system, double observe) {
    return summarise_paths(table::arrange(simulate(system, {.count = 100, .observe = observe}), {}))
        .series();
  };
  EXPECT_TRUE(are_series("lorenz", 1));
  EXPECT_FALSE(are_series("lorenz", 0.6));
  EXPECT_FALSE(are_series("gbm", 1));
  EXPECT_FALSE(are_series("pendulum", 1));
}

TEST(ClassWeights, MeasureHowErrorsGrowWithTheLead) {
  LossSums sums;
  for (int lead = 0; lead < 4; ++lead) {
    sums.class_count[k_lead_classes + lead] = 100;
    sums.class_loss[k_lead_classes + lead] = 0.1F * std::exp(2.F * static_cast<float>(lead));
  }
  ClassWeights weights;
  EXPECT_EQ(weights.log_growth(), 0);
  for (int i = 0; i < 1000; ++i) weights.observe(sums);
  EXPECT_NEAR(weights.log_growth(), 3, 0.01);
}

TEST(TimeWarp, ShortensALateGapAndLeavesEvenOnesAlone) {
  const auto warp_of = [](const std::vector<double>& times) {
    table::Dataset data{.schema = {.coordinates = {"x"}}, .starts = {0}};
    for (int path = 0; path < 10; ++path) {
      data.times.insert(data.times.end(), times.begin(), times.end());
      data.values.insert(data.values.end(), times.begin(), times.end());
      data.starts.push_back(data.times.size());
    }
    return TimeWarp::of(data, summarise_paths(data));
  };
  EXPECT_TRUE(warp_of({0, 1, 2, 3, 4, 5, 6}).empty());
  const TimeWarp warp = warp_of({0, 1, 2, 3, 4, 5, 700});
  EXPECT_GT((warp(1, 0) - warp(0, 0)) / (warp(700, 0) - warp(0, 0)), 0.02);
}

}  // namespace
}  // namespace driftline::paths::jump_ode

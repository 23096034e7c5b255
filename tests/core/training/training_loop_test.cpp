#include "training/training_loop.hpp"

#include <cmath>

#include "expect_error.hpp"

namespace driftline::training {
namespace {

// Gradient descent on x^2, from x = 1, whose held-out loss is least at `target`.
struct Descent final : Learner {
  Descent(double rate, float target, TrainingPlan given)
      : rate(rate), target(target), given(given) {}
  [[nodiscard]] TrainingPlan plan() const override { return given; }
  double learn(int step, double lr_scale) override {
    last_step = step;
    x -= static_cast<float>(2 * rate * lr_scale) * x;
    return x * x;
  }
  double validate() override { return (x - target) * (x - target); }
  base::StateViews weights() override {
    base::StateViews views;
    views.add("x", x);
    return views;
  }
  base::StateViews state() override { return weights(); }
  void restored() override {}
  [[nodiscard]] bool holds_out() const override { return x > refits_below; }

  double rate;
  float target;
  TrainingPlan given;
  float x = 1;
  int last_step = 0;
  float refits_below = -INFINITY;
};

void finish(TrainingLoop& loop) {
  while (loop.step()) {
  }
}

TEST(TrainingLoop, KeepsTheBestWeightsAndStopsWhenTheyStopComing) {
  Descent descent(0.25, 0.25F, {.steps = 100, .patience = 3});
  TrainingLoop loop(descent);
  finish(loop);
  EXPECT_EQ(loop.best_weights().numbers.at("x"), 0.25);
  EXPECT_EQ(loop.summary().best_step, 2);
  EXPECT_EQ(loop.summary().steps, 5);
  EXPECT_EQ(loop.summary().stopped, "the held-out loss stopped improving");
}

TEST(TrainingLoop, HurriesThroughThePlanOnlyOnceTheHeldOutLossLevelsOff) {
  const TrainingPlan plan{.steps = 100, .validate_every = 5, .plateau_from = 10};
  Descent level(0.25, -1, plan);  // Its held-out loss falls towards 1.
  TrainingLoop hurried(level);
  finish(hurried);
  EXPECT_EQ(hurried.summary().steps, 10 + 90 / 3);
  EXPECT_EQ(hurried.progress().steps, hurried.progress().step);
  EXPECT_EQ(hurried.summary().stopped, "the held-out loss levelled off");
  EXPECT_EQ(level.last_step, 97);

  Descent falling(0.05, 0, plan);
  TrainingLoop whole(falling);
  finish(whole);
  EXPECT_EQ(whole.summary().steps, 100);
}

TEST(TrainingLoop, KeepsTheLatestWeightsOnceTheHeldOutDataTrainToo) {
  Descent descent(0.25, 0.25F, {.steps = 6});
  descent.refits_below = 0.1F;
  TrainingLoop loop(descent);
  finish(loop);
  EXPECT_EQ(loop.summary().best_step, 6);
}

TEST(TrainingLoop, GoesBackAndSlowsDownWhenItDiverges) {
  for (const double rate : {2.0, 500.0}) {  // a finite blow-up, and an overflow
    Descent descent(rate, 0, {.steps = 100, .validate_every = 10});
    TrainingLoop loop(descent);
    finish(loop);
    EXPECT_GT(loop.summary().recoveries, 0);
    EXPECT_EQ(loop.summary().steps, 100);
    EXPECT_NEAR(loop.best_weights().numbers.at("x"), 0, 1e-6);
  }
}

TEST(TrainingLoop, GivesNoModelIfNoRateWorks) {
  Descent descent(NAN, 0, {.steps = 10});
  TrainingLoop loop(descent);
  expect_error(ErrorCode::diverged, "learning_rate", [&] { finish(loop); });
}

}  // namespace
}  // namespace driftline::training

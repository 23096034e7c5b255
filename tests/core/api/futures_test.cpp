// Quantiles, sampled futures, filled gaps and cross-validation, held against Brownian motion.
#include <gmock/gmock.h>

#include "api/path_tables.hpp"
#include "expect_error.hpp"

namespace driftline {
namespace {

Table walks(int paths, std::uint64_t seed) {
  base::Random random(seed);
  double value = 0;
  return paths_of(paths, 12,
                  [&](int, int time) { return value = (time == 0 ? 0 : value) + random.normal(); });
}

const Model& walk_model() {
  // With nothing held out, every path sizes the bands.
  static const Model model =
      fit(walks(300, 1), {.threads = 1, .holdout = 0, .model = ModelType::linear});
  return model;
}

const Table& history() {
  static const Table table = read_csv("id,time,y\na,0,0\na,1,1\na,2,0.5\n");
  return table;
}

TEST(Futures, QuantilesAreThoseOfTheWalk) {
  const Table ahead =
      walk_model()
          .forecast(history(), {.times = "6", .level = 0.5, .quantiles = {0.025, 0.975}})
          .table;
  EXPECT_NEAR(cells(ahead, "y")[0], 0.5, 0.3);
  EXPECT_NEAR(cells(ahead, "y_upper")[0] - cells(ahead, "y_lower")[0], 2 * 0.6745 * 2, 0.25);
  EXPECT_NEAR(cells(ahead, "y_q0.975")[0] - cells(ahead, "y_q0.025")[0], 2 * 1.96 * 2, 0.7);
}

TEST(Futures, EachPathGetsItsOwnTimes) {
  const Table data = read_csv("id,time,y\na,0,0\na,1,1\nb,5,0\nb,7,2\n");
  EXPECT_THAT(cells(walk_model().forecast(data, {.ahead = "1,3"}).table, "time"),
              testing::ElementsAre(2, 4, 8, 10));
  const Table unasked = walk_model().forecast(data, {}).table;
  const std::vector<double>& times = cells(unasked, "time");
  EXPECT_EQ(times.front(), 2);
  EXPECT_EQ(times[times.size() / 2], 8);
}

TEST(Futures, DrawsAgreeWithTheBandAndMoveAsTheWalkDoes) {
  constexpr int k_draws = 4000;
  const ForecastOptions request{.times = "3:8:1", .seed = 5, .draws = k_draws};
  const Table drawn = walk_model().sample_paths(history(), request);
  const Table ahead = walk_model().forecast(history(), request).table;
  const std::vector<double>& y = cells(drawn, "y");
  double below = 0, squared_steps = 0;
  for (std::size_t last = 5; last < y.size(); last += 6) {
    below += y[last] < cells(ahead, "y_upper")[5] ? 1 : 0;
    squared_steps += std::pow(y[last] - y[last - 1], 2);
  }
  EXPECT_NEAR(below / k_draws, 0.95, 0.012);
  EXPECT_NEAR(squared_steps / k_draws, 1, 0.15);  // Independent draws would give 11.
  EXPECT_EQ(cells(walk_model().sample_paths(history(), request), "y"), y);
}

TEST(Futures, TwoPlansWithOneSeedShareTheirNoise) {
  const Model model = fit(dosing(40, 1), with_doses(linear()));
  const auto plan = [&](const std::string& dose, std::uint64_t seed) {
    const Table data =
        read_csv("id,time,level,marker,weight,dose\n1,0,0.5,,1.5,\n1,1,,,1.5," + dose);
    return cells(model.sample_paths(data, {.times = "2", .seed = seed}), "level");
  };
  const auto spread = [](const std::vector<double>& a, const std::vector<double>& b) {
    std::vector<double> differences(a.size());
    std::ranges::transform(a, b, differences.begin(), std::minus());
    return std::ranges::max(differences) - std::ranges::min(differences);
  };
  EXPECT_LT(spread(plan("1.2", 1), plan("1", 1)), 0.3 * spread(plan("1.2", 1), plan("1", 2)));
}

TEST(Futures, CannotStartInThePast) {
  expect_error(ErrorCode::bad_option, "before the last measurement",
               [] { return walk_model().sample_paths(history(), {.times = "1,3"}); });
}

TEST(Fill, GivesTheBrownianBridgeWhereAForecastLooksOnlyBack) {
  const Table data = read_csv("id,time,y\na,0,0\na,2,1\na,4,\na,6,5\n");
  const Table filled = walk_model().fill(data).table;
  EXPECT_THAT(cells(filled, "y"), testing::ElementsAre(0, 1, testing::DoubleNear(3, 0.15), 5));
  EXPECT_NEAR(cells(filled, "y_upper")[2] - cells(filled, "y")[2], 1.645, 0.25);
  EXPECT_NEAR(cells(walk_model().forecast(data, {"4"}).table, "y")[0], 1, 0.3);
}

TEST(CrossValidation, ScoresEveryLaterValueOnceWithTheWalksError) {
  const Evaluation scored = cross_validate(walks(40, 2), linear(), {.folds = 2, .rows = true});
  const Errors& errors = scored.paths->overall;
  EXPECT_EQ(errors.count, 40U * 11);
  EXPECT_EQ(scored.rows->columns[0].cells.size(), errors.count);
  EXPECT_NEAR(errors.mse, 1, 0.15);
  // A right 90% band of a standard normal scores 4.125 on average.
  EXPECT_NEAR(errors.interval_score, 4.125, 0.4);
}

TEST(LinearModel, IsTheSameSavedTrackedAndOnMoreThreads) {
  const Table data = dosing(20, 1);
  Options options = with_doses(linear());
  const Model model = fit(data, options);
  options.threads = 3;
  EXPECT_EQ(fit(data, options).save(), model.save());

  const Table path =
      read_csv("id,time,level,marker,weight,dose\n1,0,0.5,,1.5,1\n1,1,0.9,2.5,1.5,\n");
  const std::unique_ptr<Tracker> tracker = Model::load(model.save()).track();
  tracker->observe(0., {{"level", 0.5}, {"weight", 1.5}, {"dose", 1}});
  tracker->observe(1., {{"level", 0.9}, {"marker", 2.5}, {"weight", 1.5}});
  for (const char* name : {"level", "marker_upper"}) {
    EXPECT_EQ(cells(tracker->forecast("2,5").table, name),
              cells(model.forecast(path, {"2,5"}).table, name));
  }
}

}  // namespace
}  // namespace driftline

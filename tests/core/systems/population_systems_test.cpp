#include "systems/population_systems.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "expect_error.hpp"
#include "scoring/snapshot_scores.hpp"

namespace driftline::simulation {
namespace {

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

TEST(PopulationSystems, LinearHasTheMomentsOfItsScheme) {
  const Table table = simulate("linear", {.count = 5000, .times = "0.2"});
  const double left = std::pow(0.96, 20);
  EXPECT_NEAR(mean(table.columns[1].cells), 3 * (1 - left), 0.03);
  EXPECT_NEAR(mean(table.columns[2].cells), 12 * (1 - std::pow(0.99, 20)), 0.04);
  EXPECT_NEAR(transport::spread({1, table.columns[1].cells}),
              std::sqrt(left * left + 0.01 * (1 - left * left) / (1 - 0.96 * 0.96)), 0.02);
}

TEST(PopulationSystems, DriftsHaveTheirValuesEvenWhereWeightsUnderflow) {
  const auto mixture = find_population_system("mixture")->drift;
  EXPECT_NEAR(mixture({100, 100})[1], -85, 1e-9);
  EXPECT_NEAR(mixture({-100, -100})[0], 85 / 0.95, 1e-9);
  const auto oscillator = find_population_system("vanderpol")->drift;
  EXPECT_NEAR(oscillator({3, 1})[0], -50, 1e-12);
  EXPECT_NEAR(oscillator({3, 1})[1], -6, 1e-12);
}

TEST(PopulationSystems, EveryTimeHasAFreshSampleOfItsOwn) {
  const Table both = simulate("vanderpol", {.count = 500, .times = "0,0.01"});
  const std::vector<double>& x = both.columns[1].cells;
  EXPECT_LT(std::abs(std::inner_product(x.begin(), x.begin() + 500, x.begin() + 500, 0.0)) / 500,
            0.2);
  EXPECT_EQ(simulate("vanderpol", {.count = 500, .times = "0.01"}).columns[1].cells,
            std::vector(x.begin() + 500, x.end()));
}

TEST(PopulationSystems, TruthMovesTheGivenPoints) {
  const Table start = simulate("linear", {.count = 2000, .times = "0", .start = {3, 0}});
  const Table moved = truth("linear", start, "1");
  EXPECT_NEAR(mean(moved.columns[1].cells), 3, 0.03);
  EXPECT_NEAR(mean(moved.columns[2].cells), 12 * (1 - std::pow(0.99, 100)), 0.05);
}

TEST(PopulationSystems, TheGrowingTypesOddsRiseAtItsRate) {
  const Table table = simulate("growing", {.count = 2000, .times = "2"});
  const auto right = std::ranges::count_if(table.columns[1].cells, [](double x) { return x > 0; });
  EXPECT_NEAR(right / 2000.0, 1 / (1 + std::exp(-0.5 * 2)), 0.035);
}

TEST(SnapshotScores, TheFloorIsThatOfSamplesOfTheSnapshotsOwnSize) {
  base::Random random(1);
  base::Executor executor(1);
  for (const std::size_t dimension : {1, 2, 6}) {
    const auto draw = [&] {
      transport::Sample sample{dimension, std::vector<double>(200 * dimension)};
      for (double& value : sample.values) value = random.normal();
      return sample;
    };
    double floors = 0, distances = 0;
    for (int trial = 0; trial < (dimension == 1 ? 40 : 10); ++trial) {
      const SnapshotScore score = scoring::score_snapshot(0, draw(), draw(), draw(), {}, executor);
      floors += score.floor;
      distances += (score.w1 + score.unmoved) / 2;
    }
    EXPECT_NEAR(floors / distances, 1, 0.08) << dimension;
  }
}

TEST(PopulationSystems, RefuseWhatTheyCannotDo) {
  const auto refused = [](ErrorCode code, const char* words, const SimulateOptions& options) {
    expect_error(code, words, [&] { return simulate("vanderpol", options); });
  };
  refused(ErrorCode::bad_option, "multiples of 0.01", {.times = "0.015"});
  refused(ErrorCode::bad_option, "multiples of 0.01", {.times = "-1"});
  refused(ErrorCode::bad_option, "observe", {.observe = 0.5});
  refused(ErrorCode::bad_option, "count", {.count = 0});
  refused(ErrorCode::bad_option, "start", {.start = {1}});
  refused(ErrorCode::limit, "billion", {.times = "1e9"});
  refused(ErrorCode::diverged, "blows up", {.start = {100, 0}});
}

TEST(SnapshotScores, AreTheDistancesOfAWorkedCase) {
  const transport::Sample observed{2, {0, 0, 2, 0}};
  const transport::Sample forecast{2, {-3, 3, 5, 3}};
  base::Executor executor(1);
  const SnapshotScore score =
      scoring::score_snapshot(1, forecast, observed, {2, {1, 0}}, {}, executor);
  EXPECT_NEAR(score.w1, std::sqrt(18), 1e-12);
  EXPECT_EQ(score.w1_by_coordinate, std::vector<double>({3, 3}));
  EXPECT_EQ(score.unmoved, 1);
  EXPECT_EQ(score.spread, 4);
  EXPECT_EQ(score.floor, 2);
  EXPECT_TRUE(score.floor_from_halves);
  const std::vector<transport::Sample> perfect{{2, {0, 1, 2, 1}}, observed};
  EXPECT_EQ(scoring::score_snapshot(1, forecast, observed, forecast, perfect, executor).floor, 0.5);
}

}  // namespace
}  // namespace driftline::simulation

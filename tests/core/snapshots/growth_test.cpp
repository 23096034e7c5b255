#include <gtest/gtest.h>

#include "driftline/systems.hpp"
#include "snapshots/made_up.hpp"
#include "transport/islands.hpp"

namespace driftline::snapshots {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

// Two types 3 apart in x, which drift along y. The odds of the right one grow at `rate`.
table::Dataset two_types(double rate, double log_odds, const std::vector<double>& times,
                         std::size_t dimension = 2) {
  return made_up({.coordinates = std::vector<std::string>(dimension, "x")}, times, 500,
                 [=](double t, int, base::Random& random) {
                   std::vector<double> point(dimension);
                   for (double& value : point) value = 0.4 * random.normal();
                   point[0] += random.uniform() < logistic(log_odds + rate * t) ? 1.5 : -1.5;
                   point[1] += 2 * t;
                   return point;
                 });
}

TEST(Growth, ATypeThatMultipliesOrDiesIsNotFedByTheOther) {
  for (const auto& [rate, dimension] : {std::pair{1.0, 2}, {-0.8, 8}}) {
    const table::Dataset data = two_types(rate, -rate, {0, 1, 2, 3}, dimension);
    Fitted fitted(data);
    ASSERT_TRUE(fitted.model().growth);
    EXPECT_NEAR(share_above(fitted.column(data, 3), 0), logistic(2 * rate), 0.05) << dimension;
    EXPECT_LE(share_above(fitted.column(two_types(0, -99, {0}, dimension), 3), 0), 0.03)
        << dimension;
  }
}

bool finds_growth(const table::Dataset& data) {
  return Fitted(data, {.steps = 1}).model().growth.has_value();
}

TEST(Growth, IsFoundOnlyWhereSharesChangeAcrossAGap) {
  EXPECT_FALSE(finds_growth(two_types(0, 1, {0, 1, 2, 3})));
  EXPECT_TRUE(finds_growth(two_types(0.1, -0.5, {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10})));
  for (const char* system : {"linear", "mixture", "vanderpol", "growing"}) {
    EXPECT_EQ(finds_growth(table::arrange(simulate(system, {}), {})),
              system == std::string("growing"))
        << system;
  }
  EXPECT_FALSE(
      Fitted(two_types(1, -1, {0, 1}), {.steps = 1, .growth = GrowthMode::none}).model().growth);
}

// Growth at the rate x shifts a standard normal at speed 1, while no member moves.
table::Dataset selected() {
  return made_up(
      {.coordinates = {"x"}}, {0, 0.5, 1}, 1500,
      [](double t, int, base::Random& random) { return std::vector{t + random.normal()}; });
}

TEST(Growth, GivenRatesExplainAShiftWithoutMotion) {
  table::Dataset data = selected();
  data.members.rates = data.values;
  Fitted fitted(data, {.steps = 300, .batch = 128});
  EXPECT_NEAR(fitted.model().drift({1, {0.5}}, std::vector{0.5}).values[0], 0, 0.15);
  EXPECT_NEAR(share_above(fitted.column(data, 1), 1), 0.5, 0.05);
}

TEST(Growth, WhenAskedForItSharesAShiftWithMotion) {
  const table::Dataset data = selected();
  EXPECT_FALSE(finds_growth(data));
  Fitted fitted(data, {.steps = 300, .batch = 128, .growth = GrowthMode::learned});
  EXPECT_NEAR(fitted.model().drift({1, {0.5}}, std::vector{0.5}).values[0], 0.5, 0.35);
  EXPECT_NEAR(share_above(fitted.column(data, 1), 1), 0.5, 0.05);
}

TEST(Islands, AreClustersWithEmptyGapsInAnyDirection) {
  base::Random random(1);
  const auto count = [&](int clusters, double gap) {
    transport::Sample sample{10, std::vector<double>(6000)};
    for (std::size_t at = 0; at < 6000; ++at) {
      sample.values[at] =
          random.normal() + gap / std::sqrt(10) * static_cast<double>(at / 10 % clusters);
    }
    return transport::find_islands(sample).count;
  };
  EXPECT_EQ(count(1, 0), 1);
  EXPECT_EQ(count(2, 3), 1);
  EXPECT_EQ(count(2, 7), 2);
  EXPECT_EQ(count(4, 9), 4);
}

}  // namespace
}  // namespace driftline::snapshots

#include "snapshots/fates.hpp"

#include <gtest/gtest.h>

#include "expect_error.hpp"
#include "snapshots/made_up.hpp"

namespace driftline::snapshots {
namespace {

double normal_below(double x) { return std::erfc(-x / std::sqrt(2)) / 2; }

// Brownian motion from a standard normal, labelled by its sign.
class BrownianFates : public testing::Test {
 protected:
  BrownianFates() {
    for (const double x : data.values) labels.of_row.push_back(x > 0 ? 1 : 0);
  }
  transport::Sample at(double time, std::uint64_t seed = 0) {
    return fates(fitted.model(), {data, {}, seed, fitted.executor}, labels, time);
  }

  table::Dataset data =
      made_up({.coordinates = {"x"}}, {0, 1}, 600, [](double t, int, base::Random& random) {
        return std::vector{std::sqrt(1 + t) * random.normal()};
      });
  Fitted fitted{data, {.steps = 200, .batch = 128, .sigma = {1}}};
  Labels labels{.count = 2};
};

TEST_F(BrownianFates, ForwardAreTheChancesOfEndingOnEachSide) {
  const transport::Sample chances = at(1), again = at(1, 1);
  double error = 0, disagreement = 0;
  for (std::size_t row = 0; row < 600; ++row) {
    error += std::abs(chances.point(row)[1] - normal_below(data.values[row])) / 600;
    disagreement += std::abs(chances.point(row)[1] - again.point(row)[1]) / 600;
    ASSERT_NEAR(chances.point(row)[0] + chances.point(row)[1], 1, 1e-9);
    ASSERT_EQ(chances.point(600 + row)[labels.of_row[600 + row]], 1);
  }
  EXPECT_LT(error, 0.04);
  EXPECT_LT(disagreement, 0.035);
}

TEST_F(BrownianFates, BackwardFollowBayesRule) {
  // Given its end y, a start is normal with mean y / 2 and variance 1 / 2.
  const transport::Sample chances = at(0);
  double error = 0;
  for (std::size_t row = 600; row < 1200; ++row) {
    error += std::abs(chances.point(row)[1] - normal_below(data.values[row] / std::sqrt(2))) / 600;
  }
  EXPECT_LT(error, 0.05);
}

TEST_F(BrownianFates, NeedLabelsAndAnEarlierSnapshot) {
  expect_error(ErrorCode::bad_option, "before the first", [&] { return at(-1); });
  std::ranges::fill(labels.of_row, -1);
  expect_error(ErrorCode::bad_table, "label", [&] { return at(1); });
}

TEST(Fates, FollowEachMembersCondition) {
  const table::Dataset data = made_up(
      {.coordinates = {"x"}, .covariates = {"treated"}}, {0, 1, 2}, 200,
      [](double t, int i, base::Random& random) {
        return std::vector<double>{(2 * (i % 2) - 1) * t + 0.3 * random.normal(), 1. * (i % 2)};
      });
  Labels labels{.count = 2};
  for (std::size_t row = 0; row < 600; ++row) {
    labels.of_row.push_back(row < 400 ? -1 : data.row(row)[0] > 0 ? 1 : 0);
  }
  Fitted fitted(data);
  const transport::Sample chances =
      fates(fitted.model(), {data, {}, 0, fitted.executor}, labels, 2);
  for (std::size_t row = 0; row < 600; ++row) ASSERT_GT(chances.point(row)[row % 2], 0.97);
}

}  // namespace
}  // namespace driftline::snapshots

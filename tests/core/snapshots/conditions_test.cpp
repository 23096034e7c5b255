#include <gtest/gtest.h>

#include "expect_error.hpp"
#include "snapshots/made_up.hpp"

namespace driftline::snapshots {
namespace {

// The arms start together and part ways. With `baseline`, the first sample is all of one arm.
table::Dataset arms(bool baseline = false, double direction = 1) {
  return made_up(
      {.coordinates = {"x", "y"}, .covariates = {"arm=a", "arm=b"}, .categories = {"arm"}},
      {0, 1, 2}, 300, [=](double t, int i, base::Random& random) {
        const double b = baseline && t == 0 ? 0 : i % 2;
        return std::vector{direction * (1 - 2 * b) * t * t + 0.4 * random.normal(), random.normal(),
                           1 - b, b};
      });
}

TEST(Conditions, EachArmTakesItsOwnCourseAndKeepsItsName) {
  for (const bool baseline : {false, true}) {
    const Table table = Fitted(arms(baseline)).forecast(arms(), 2).table;
    const Column& arm = table.columns.at(3);
    ASSERT_EQ(arm.labels, std::vector<std::string>({"a", "b"}));
    ASSERT_EQ(std::ranges::count(arm.cells, 1.0), 150);
    for (std::size_t row = 0; row < 300; ++row) {
      ASSERT_NEAR(table.columns[1].cells[row], arm.cells[row] == 0 ? 4 : -4, 2) << baseline;
    }
  }
}

TEST(Conditions, AreScoredApart) {
  Fitted fitted(arms());
  const auto w1 = [&](const table::Dataset& data) {
    return fitted.forecaster->evaluate({data, 0.0, 0, fitted.executor}, nullptr).snapshots.at(1).w1;
  };
  EXPECT_LT(w1(arms()), 0.5);
  EXPECT_NEAR(w1(arms(false, -1)), 8, 0.5);  // Pooled, the swapped arms would look right.
}

TEST(Conditions, EveryPointMayHaveADoseOfItsOwn) {
  const table::Dataset data = made_up({.coordinates = {"x"}, .covariates = {"dose"}}, {0, 1, 2},
                                      400, [](double t, int, base::Random& random) {
                                        const double dose = 10 * random.uniform();
                                        return std::vector{0.5 * dose * t + random.normal(), dose};
                                      });
  Fitted fitted(data);
  const Table drift =
      fitted.forecaster->drift({{{"time", {1, 1}}, {"x", {1, 4}}, {"dose", {2, 8}}}});
  EXPECT_NEAR(drift.columns[0].cells[0], 1, 0.25);
  EXPECT_NEAR(drift.columns[0].cells[1], 4, 0.25);
  table::Dataset stronger = data;
  stronger.values[1] = 20;
  EXPECT_EQ(fitted.forecast(stronger, 1).notes.size(), 1U);
  EXPECT_TRUE(fitted.forecast(data, 1).notes.empty());
}

TEST(Conditions, TheWeakFormKeepsThemApartToo) {
  const Options options{
      .steps = 300, .batch = 32, .step = 0.25, .method = Method::weak_form, .critic_steps = 2};
  const Table table = Fitted(arms(), options).forecast(arms(), 2).table;
  int wrong = 0;
  for (std::size_t row = 0; row < 300; ++row) {
    wrong += (table.columns[1].cells[row] > 0) != (table.columns[3].cells[row] == 0) ? 1 : 0;
  }
  EXPECT_LE(wrong, 9);
}

TEST(Conditions, MustBeSeenTwice) {
  const table::Dataset data = made_up({.coordinates = {"x"}, .covariates = {"batch"}}, {0, 1}, 40,
                                      [](double t, int i, base::Random& random) {
                                        return std::vector{random.normal(), 2 * t + i % 2};
                                      });
  expect_error(ErrorCode::bad_table, "two times", [&] { return Fitted(data).model().sigma(); });
}

}  // namespace
}  // namespace driftline::snapshots

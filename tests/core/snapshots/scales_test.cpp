#include <gtest/gtest.h>

#include "base/quantile.hpp"
#include "expect_error.hpp"
#include "snapshots/made_up.hpp"

namespace driftline::snapshots {
namespace {

// dX = 0.2 X dt + 0.3 X dW.
table::Dataset prices(const std::vector<double>& times, int count, double start) {
  return made_up({.coordinates = {"x"}}, times, count, [=](double t, int, base::Random& random) {
    return std::vector{start * std::exp(0.155 * t + 0.3 * std::sqrt(t) * random.normal())};
  });
}

TEST(Scales, PricesKeepTheirTailAndTheirDriftFromAnyStart) {
  Fitted fitted(prices({0, 1, 2, 3}, 600, 50));
  EXPECT_NEAR(fitted.model().sigma()[0], 0.3, 0.03);
  EXPECT_NEAR(fitted.model().drift({1, {100}}, std::vector{0.0}).values[0], 20, 3);
  const std::vector<double> moved = fitted.column(prices({0}, 10'000, 2), 3);
  EXPECT_GT(std::ranges::min(moved), 0);
  EXPECT_NEAR(share_above(moved, 2 * std::exp(0.465 + 2 * 0.3 * std::sqrt(3))), 0.023, 0.011);
  expect_error(ErrorCode::bad_table, "domain",
               [&] { return fitted.column(prices({0}, 5, -1), 1); });
}

TEST(Scales, AFormulaThatIsAskedForStaysInTheDatasVariable) {
  const table::Dataset data = prices({0, 1, 2, 3}, 600, 50);
  const Fitted fitted(data, {.steps = 300, .batch = 128, .drift = DriftFamily::affine});
  EXPECT_TRUE(fitted.model().formula(data.schema).starts_with("dx/dt"));
  EXPECT_EQ(fitted.model().sde.diffusion.power[0], 1);
  EXPECT_NEAR(fitted.model().sigma()[0], 0.3, 0.06);
}

TEST(Scales, CountsStayWholeAndSharesStayBelowOne) {
  const table::Dataset data = made_up(
      {.coordinates = {"count", "share"}}, {0, 1, 2}, 400, [](double t, int, base::Random& random) {
        double count = 0;  // This counts the arrivals of a Poisson process.
        for (double clock = random.exponential(); clock < 12 * std::exp(-t); ++count) {
          clock += random.exponential();
        }
        return std::vector{count, 1 / (1 + std::exp(-1.5 * t - random.normal()))};
      });
  Fitted fitted(data);
  std::vector<double> counts = fitted.column(data, 1), shares = fitted.column(data, 3, 1);
  EXPECT_TRUE(std::ranges::all_of(counts, [](double n) { return n >= 0 && n == std::round(n); }));
  EXPECT_EQ(base::quantile(counts, 0.5), 4);
  EXPECT_LT(std::ranges::max(shares), 1);
  EXPECT_NEAR(base::quantile(shares, 0.5), 1 / (1 + std::exp(-4.5)), 0.005);
}

TEST(Scales, AWildCellIsLeftOutAndNamed) {
  const table::Dataset data =
      made_up({.coordinates = {"x"}}, {0, 1, 2}, 200, [](double t, int i, base::Random& random) {
        return std::vector{i == 7 && t < 2 ? 77000 : 77 - t + 2 * random.normal()};
      });
  Fitted fitted(data);
  const Forecast forecast = fitted.forecast(data, 2);
  EXPECT_NEAR(transport::spread({1, forecast.table.columns[1].cells}), 2, 0.3);
  ASSERT_EQ(forecast.notes.size(), 1U);
  EXPECT_NE(forecast.notes[0].find("77000"), std::string::npos);
}

}  // namespace
}  // namespace driftline::snapshots

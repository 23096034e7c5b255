#include <numbers>

#include "api/path_tables.hpp"

namespace driftline {
namespace {

// The logistic map, which a network learns in moments and no linear model can follow.
Table chaos(std::uint64_t seed) {
  base::Random random(seed);
  double value = 0;
  return paths_of(150, 3, [&](int, int time) {
    return value = time == 0 ? random.uniform() : 3.8 * value * (1 - value);
  });
}

Options automatic() { return {.threads = 1, .effort = Effort::quick}; }

double network_weight(const Model& model) {
  double weight = 0;
  for (const BlendShare& share : model.info().blend) {
    weight += share.model == "jump-ode" ? share.weight : 0;
  }
  return weight;
}

TEST(Blend, TurnsAwayFromTheLinearModelWhereThatIsWrong) {
  const Model model = fit(chaos(1), automatic());
  EXPECT_GT(network_weight(model), 0.5);
  const auto error = [](const Model& one) { return one.evaluate(chaos(2)).paths->overall.mse; };
  EXPECT_LT(error(model), 0.5 * error(fit(chaos(1), linear())));
}

TEST(Blend, DropsANetworkThatAddsNothing) {
  base::Random random(1);
  const Table data = paths_of(1, 40, [&](int, int time) { return 2 * time + random.normal(); });
  EXPECT_EQ(network_weight(fit(data, automatic())), 0);
}

TEST(Blend, ResumesToTheSameModelOnAnyNumberOfThreads) {
  const Table data = dosing(8, 1);
  Options options = with_doses(automatic());
  const std::string whole = fit(data, options).save();
  Training first(data, options);
  for (int step = 0; step < 15; ++step) first.step();
  (void)first.model();
  options.threads = 3;
  Training second(data, options);
  second.resume(first.checkpoint());
  while (second.step()) {
  }
  EXPECT_EQ(second.model().save(), whole);
}

TEST(Blend, OfAFleetForecastsItsSmallSeriesAsWellAsItsLargeOnes) {
  base::Random random(1);
  Table fleet{{{"id"}, {"time"}, {"y"}}};
  const auto exact = [](int id, double month) {
    return std::pow(1.5, id) * (1 + 0.3 * std::sin(month * std::numbers::pi / 6 + id));
  };
  for (int id = 0; id < 20; ++id) {
    for (int month = 0; month < 60; ++month) {
      add_row(fleet, {1. * id, 1. * month, exact(id, month) * (1 + 0.02 * random.normal())});
    }
  }
  const Table ahead = fit(fleet, {.effort = Effort::quick}).forecast(fleet, {"60,63,66"}).table;
  for (int row = 0; row < 60; ++row) {
    EXPECT_NEAR(cells(ahead, "y")[row] / exact(row / 3, cells(ahead, "time")[row]), 1, 0.1) << row;
  }
}

}  // namespace
}  // namespace driftline

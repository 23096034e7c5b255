// Small tables of the kinds that people have, each with a known right forecast.
#include <gmock/gmock.h>

#include <numbers>
#include <numeric>

#include "api/path_tables.hpp"

namespace driftline {
namespace {

using testing::Contains, testing::HasSubstr;

double wave(double time, double period) { return std::sin(2 * std::numbers::pi * time / period); }

double forecast_at(const Model& model, const Table& history, double time,
                   const std::string& column = "y") {
  return cells(model.forecast(history, {std::vector{time}}).table, column)[0];
}

TEST(OrdinaryTables, AMonthlySeriesKeepsItsSeasonAndGrowthAndTheFitSaysSo) {
  base::Random random(1);
  const auto truth = [](int month) { return 100 * std::exp(0.02 * month + 0.3 * wave(month, 12)); };
  std::string csv = "month,y\n";
  for (int month = 0; month < 84; ++month) {
    csv += std::to_string(2010 + month / 12) + "-" + std::to_string(101 + month % 12).substr(1) +
           "-01," + std::to_string(truth(month) * std::exp(0.02 * random.normal())) + "\n";
  }
  const Table data = read_csv(csv);
  const Model model = fit(data, linear());
  EXPECT_THAT(model.info().found, Contains("a yearly season and a rising trend, on a log scale"));
  const Table ahead = model.forecast(data, {"2017-01-01:2017-12-01:1mo"}).table;
  for (int i = 0; i < 12; ++i) EXPECT_NEAR(cells(ahead, "y")[i] / truth(84 + i), 1, 0.06);
}

TEST(OrdinaryTables, AStraightLineGoesOnStraight) {
  base::Random random(2);
  const Table data =
      paths_of(1, 80, [&](int, int time) { return 50 + 3 * time + random.normal(); });
  EXPECT_NEAR(forecast_at(fit(data, linear()), data, 160), 530, 8);
}

TEST(OrdinaryTables, ASpikeIsNamedAndChangesNothing) {
  base::Random random(3);
  Table data = paths_of(
      1, 70, [&](int, int time) { return 20 + 5 * wave(time, 7) + 0.2 * random.normal(); });
  data.columns[2].cells[66] *= 1000;
  Training training(data, linear());
  while (training.step()) {
  }
  EXPECT_THAT(training.summary().held_out.notes, Contains(HasSubstr("wild")));
  EXPECT_NEAR(forecast_at(training.model(), data, 72), 20 + 5 * wave(72, 7), 0.5);
  EXPECT_LT(forecast_at(training.model(), data, 72, "y_upper"), 21.5 + 5 * wave(72, 7));
}

TEST(OrdinaryTables, ATypoInAHistoryIsSetAsideButANewLevelIsFollowed) {
  base::Random random(4);
  const Model model = fit(
      paths_of(30, 8, [&](int path, int) { return 60 + path + 0.3 * random.normal(); }), linear());
  const auto after = [&](const std::vector<double>& values) {
    const auto rows = static_cast<int>(values.size());
    return forecast_at(model, paths_of(1, rows, [&](int, int time) { return values[time]; }), 7);
  };
  EXPECT_NEAR(after({77, 77, 77, 77000}), 77, 1);
  EXPECT_NEAR(after({77, 77, 77000, 77}), 77, 1);
  EXPECT_NEAR(after({77, 77, 77, 88, 88, 88}), 88, 1);
}

TEST(OrdinaryTables, ATypoInTheFirstValueDoesNotReachANetwork) {
  base::Random random(4);
  const Model model = fit(
      paths_of(30, 8, [&](int path, int) { return 60 + path + 0.3 * random.normal(); }), tiny(60));
  EXPECT_NEAR(forecast_at(model, read_csv("time,y\n0,7700\n1,77\n"), 3), 77, 3);
}

TEST(OrdinaryTables, RareLargeValuesKeepTheirMean) {
  base::Random random(8);
  const Table data =
      paths_of(1, 300, [&](int, int) { return random.uniform() < 0.1 ? 4. + random.below(9) : 0; });
  const std::vector<double>& y = cells(data, "y");
  EXPECT_NEAR(forecast_at(fit(data, linear()), data, 305), std::reduce(y.begin(), y.end()) / 300,
              0.15);
}

TEST(OrdinaryTables, AFewCyclesOfAnOddPeriodGoOnInPhase) {
  base::Random random(9);
  const Table data =
      paths_of(1, 75, [&](int, int time) { return wave(time, 17.3) + 0.1 * random.normal(); });
  const Model model = fit(data, linear());
  for (const double time : {91, 95, 99}) {
    EXPECT_NEAR(forecast_at(model, data, time), wave(time, 17.3), 0.2);
  }
}

TEST(OrdinaryTables, SeriesOfVeryDifferentSizesEachKeepTheirOwnBand) {
  base::Random random(5);
  const Table data = paths_of(10, 30, [&](int path, int) {
    return std::pow(10, 1 + path / 2.0) * (1 + 0.05 * random.normal());
  });
  const Model model = fit(data, linear());
  EXPECT_NEAR(forecast_at(model, data, 30), 10, 0.5);
  EXPECT_NEAR(forecast_at(model, data, 30, "y_upper"), 10.8, 0.6);
}

TEST(OrdinaryTables, ForecastsBandsAndDrawsStayInTheirDomain) {
  base::Random random(6);
  const Table data =
      paths_of(30, 8, [&](int, int time) { return random.uniform() < 0.13 * time ? 1. : 0.; });
  const Model model = fit(data, linear());
  for (const char* column : {"y", "y_lower", "y_upper"}) {
    const double value = forecast_at(model, data, 20, column);
    EXPECT_TRUE(value >= 0 && value <= 1) << column;
  }
  const Table draws = model.sample_paths(data, {.times = "8,9", .draws = 10});
  EXPECT_THAT(cells(draws, "y"), testing::Each(testing::AnyOf(0., 1.)));
}

TEST(OrdinaryTables, DosesAddUpAndNoDoseGivesNothing) {
  base::Random random(7);
  Table data{{{"id"}, {"time"}, {"y"}, {"dose"}}};
  for (int id = 0; id < 12; ++id) {
    const double dose = 1 + 3 * random.uniform();
    add_row(data, {1. * id, 0, NAN, dose});
    for (const double time : {0.5, 1., 2., 4., 8.}) {
      add_row(data, {1. * id, time, dose * std::exp(-0.3 * time + 0.03 * random.normal()), NAN});
    }
  }
  const Model model = fit(data, with_doses(linear()));
  const auto planned = [&](const std::string& rows) {
    return forecast_at(model, read_csv("id,time,y,dose\n" + rows), 4);
  };
  EXPECT_NEAR(planned("1,0,,0\n"), 0, 1e-3);
  EXPECT_NEAR(planned("1,0,,2\n1,3,,1\n"), 2 * std::exp(-1.2) + std::exp(-0.3), 0.07);
}

TEST(OrdinaryTables, RegularDosesAreNotTakenForASeason) {
  base::Random random(10);
  Table data{{{"id"}, {"time"}, {"y"}, {"dose"}}};
  for (int id = 0; id < 4; ++id) {
    double level = 0;
    for (int time = 0; time < 24; ++time, level *= 0.6) {
      const double dose = time % 4 == 0 ? 1 + id : 0;
      add_row(data, {1. * id, 1. * time, level * std::exp(0.03 * random.normal()), dose});
      level += dose;
    }
  }
  const Model model = fit(data, with_doses(linear()));
  EXPECT_NEAR(forecast_at(model, read_csv("id,time,y,dose\n1,1,0,2\n"), 3), 2 * 0.36, 0.05);
}

TEST(OrdinaryTables, ManyColumnsThatShareAFactorBeatTheLastValue) {
  const auto table = [](std::uint64_t seed) {
    base::Random random(seed);
    Table data{{{"id"}, {"time"}}};
    for (int c = 0; c < 24; ++c) data.columns.push_back({"x" + std::to_string(c)});
    for (int id = 0; id < 10; ++id) {
      double factor = 3 * random.normal();
      for (int time = 0; time < 5; ++time, factor += 0.3 * random.normal()) {
        std::vector<double> row{1. * id, 1. * time};
        for (int c = 0; c < 24; ++c) row.push_back(std::cos(c) * factor + random.normal());
        add_row(data, row);
      }
    }
    return data;
  };
  const Errors errors = fit(table(1), linear()).evaluate(table(2)).paths->overall;
  EXPECT_LT(errors.mse, 0.65 * errors.last_value_mse);
}

}  // namespace
}  // namespace driftline

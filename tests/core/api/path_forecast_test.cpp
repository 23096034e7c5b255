#include "api/path_tables.hpp"
#include "expect_error.hpp"

namespace driftline {
namespace {

const Model& dosing_model() {
  static const Model model =
      fit(dosing(800, 1), with_doses({.threads = 1, .steps = 400, .width = 24, .depth = 1}));
  return model;
}

Table forecast(const Table& data, const std::vector<double>& times,
               std::optional<Time> until = {}) {
  return dosing_model().forecast(data, {times, std::move(until)}).table;
}

TEST(PathForecast, BeatsBothBaselinesWithBandsThatCover) {
  const Errors errors = dosing_model().evaluate(dosing(200, 2), {.until = 3.0}).paths->overall;
  EXPECT_LT(errors.mse, 0.2 * errors.last_value_mse);
  EXPECT_LT(errors.mse, 0.2 * errors.population_mean_mse);
  EXPECT_NEAR(errors.coverage, 0.9, 0.07);
}

TEST(PathForecast, IsUnchangedByLaterRowsOtherPathsAndOtherTimes) {
  const Table data = dosing(30, 3);
  const std::vector<double> times{6.1, 0.3, 2.77, 4, 30};
  const Table whole = forecast(data, times);
  for (std::size_t id = 0; id < 30; id += 7) {
    for (std::size_t i = 0; i < times.size(); ++i) {
      const Table past = rows_where(data, [&](std::size_t row) {
        return row / 8 == id && cells(data, "time")[row] <= times[i];
      });
      const Table alone = forecast(past, {times[i]});
      for (const char* name : {"level", "marker", "level_upper"}) {
        EXPECT_EQ(cells(alone, name)[0], cells(whole, name)[id * times.size() + i]);
      }
    }
  }
}

TEST(PathForecast, HidesMeasurementsButNotPlannedDoses) {
  const auto at_four = [](const char* later_row) {
    const std::string csv = "id,time,level,marker,weight,dose\n1,0,0.5,1.5,1.5,\n";
    return cells(forecast(read_csv(csv + later_row), {4}, 1.0), "level")[0];
  };
  const double untreated = at_four("");
  EXPECT_EQ(at_four("1,3,9,9,1.5,\n"), untreated);
  const double push = std::exp(-0.3) / 1.5;
  EXPECT_NEAR(at_four("1,3,,,1.5,1\n") - untreated, push, 0.25 * push);
  EXPECT_NEAR(at_four("1,3,,,1.5,2\n") - untreated, 2 * push, 0.5 * push);
}

TEST(PathForecast, GivesBackAnObservationAtItsOwnTime) {
  const Table ahead =
      forecast(read_csv("id,time,level,marker,weight,dose\n1,2,0.74,,1.5,1\n"), {2});
  EXPECT_EQ(cells(ahead, "level")[0], 0.74);
  EXPECT_LT(cells(ahead, "marker_lower")[0], cells(ahead, "marker_upper")[0]);
}

TEST(PathForecast, MatchesColumnsByName) {
  Table data = dosing(3, 4);
  const std::string expected = to_csv(forecast(data, {5}));
  std::reverse(data.columns.begin(), data.columns.end());
  EXPECT_EQ(to_csv(forecast(data, {5})), expected);
}

TEST(PathForecast, NeverGivesABoundTheNameOfAColumn) {
  Table data = dosing(10, 1);
  data.columns[3].name = "level_lower";
  const std::string csv = to_csv(fit(data, with_doses(tiny(2))).forecast(data, {"9"}).table);
  EXPECT_EQ(
      csv.substr(0, csv.find('\n')),
      "id,time,level,level_lower_,level_upper,level_lower,level_lower_lower,level_lower_upper");
}

TEST(PathForecast, StaysFiniteAndWidensAndSaysSoOutsideWhatItLearnt) {
  const Forecast far =
      dosing_model().forecast(dosing(1, 5), {std::vector<double>{-1, 30, 300, 1e12}});
  ASSERT_EQ(far.notes.size(), 2U);
  EXPECT_NE(far.notes[0].find("before a path's first record"), std::string::npos);
  EXPECT_NE(far.notes[1].find("beyond the trained horizon"), std::string::npos);
  for (std::size_t i = 0; i < 4; ++i) {
    EXPECT_LT(std::abs(cells(far.table, "marker")[i]), 30);
    EXPECT_GE(cells(far.table, "level_lower")[i], 0);
  }
  const auto width = [&](int i) {
    return cells(far.table, "marker_upper")[i] - cells(far.table, "marker_lower")[i];
  };
  EXPECT_LT(width(1), width(2));
  EXPECT_LT(width(2), width(3));
}

TEST(PathForecast, FromASavedModelIsTheSame) {
  const Model loaded = Model::load(dosing_model().save());
  EXPECT_EQ(loaded.save(), dosing_model().save());
  const Table data = dosing(3, 6);
  EXPECT_EQ(to_csv(loaded.forecast(data, {"0:9:0.7"}).table),
            to_csv(dosing_model().forecast(data, {"0:9:0.7"}).table));
}

TEST(Tracker, AgreesWithTheBatchForecastAfterEveryRow) {
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    const Table data = dosing(1, seed);
    const std::unique_ptr<Tracker> tracker = dosing_model().track();
    for (std::size_t row = 0; row < 8; ++row) {
      std::map<std::string, double> values;
      for (std::size_t c = 2; c < 6; ++c) values[data.columns[c].name] = data.columns[c].cells[row];
      const double now = cells(data, "time")[row];
      tracker->observe(now, values);
      const std::vector times{now + 2.5, now, now + 0.01};
      const Table online = tracker->forecast(times).table;
      const Table batch =
          forecast(rows_where(data, [&](std::size_t i) { return i <= row; }), times);
      for (const char* name : {"level", "marker", "marker_lower"}) {
        EXPECT_EQ(cells(online, name), cells(batch, name));
      }
    }
    expect_error(ErrorCode::bad_option, "later", [&] { tracker->observe(0.0, {{"level", 1}}); });
    expect_error(ErrorCode::bad_option, "levle", [&] { tracker->observe(99.0, {{"levle", 1}}); });
  }
}

TEST(Tracker, IsNotDisturbedByOthersOfItsModel) {
  const Table data = simulate("ou", {.count = 3, .observe = 1, .times = "0:0.4:0.01"});
  for (const Options& options :
       {tiny(5), Options{.model = ModelType::linear}, Options{.model = ModelType::sde}}) {
    const Model model = fit(data, options);
    const std::array trackers{model.track(), model.track(), model.track()};
    const Table batch = model.forecast(data, {"0.005:0.405:0.01"}).table;
    for (std::size_t turn = 0; turn < 3 * 41; ++turn) {
      const std::size_t row = turn % 3 * 41 + turn / 3;
      trackers[turn % 3]->observe(cells(data, "time")[row], {{"x", cells(data, "x")[row]}});
      static_cast<void>(model.track()->forecast("1"));
      const Table online =
          trackers[turn % 3]->forecast(std::vector{cells(batch, "time")[row]}).table;
      ASSERT_EQ(cells(online, "x_upper")[0], cells(batch, "x_upper")[row]) << turn;
    }
  }
}

// A noisy wave. Its second coordinate goes unseen for longer than a piece's warm-up.
Table long_series() {
  Table series{{{"time"}, {"wave"}, {"slow"}}};
  base::Random random(1);
  for (int row = 0; row < 10000; ++row) {
    const double slow = row < 3000 || row > 4500 ? std::sin(0.01 * row) : NAN;
    add_row(series, {1. * row, std::sin(0.3 * row) + 0.1 * random.normal(), slow});
  }
  return series;
}

TEST(PathForecast, OfALongSeriesInPiecesIsThatOfOnePassThroughIt) {
  const Table series = long_series();
  const Model model =
      fit(series, {.threads = 1, .steps = 60, .width = 8, .depth = 1, .horizon = 8});
  const Table ahead = model.forecast(series, {"0.5:9999.5:1"}).table;
  const std::unique_ptr<Tracker> tracker = model.track();
  double squares = 0;
  for (int row = 0; row < 10000; ++row) {
    const double wave = cells(series, "wave")[row];
    if (row > 0) {
      squares +=
          std::pow(cells(tracker->forecast(std::vector{1. * row}).table, "wave")[0] - wave, 2);
    }
    tracker->observe(1. * row, {{"wave", wave}, {"slow", cells(series, "slow")[row]}});
    const Table online = tracker->forecast(std::vector{row + 0.5}).table;
    for (const char* name : {"wave", "slow", "slow_upper"}) {
      ASSERT_NEAR(cells(ahead, name)[row], cells(online, name)[0], 1e-4) << row;
    }
  }
  const Errors errors = model.evaluate(series).paths->by_coordinate[0].errors;
  EXPECT_EQ(errors.count, 9999U);
  EXPECT_NEAR(errors.mse, squares / 9999, 1e-6);
  EXPECT_EQ(model.evaluate(series, {.until = 9900.0}).paths->overall.count, 2 * 99U);

  for (const std::size_t row : {4096, 5013, 5014, 5015, 9999}) {
    const Table past = rows_where(series, [&](std::size_t i) { return i <= row; });
    const Table alone = model.forecast(past, {std::vector{static_cast<double>(row) + 0.5}}).table;
    EXPECT_EQ(cells(alone, "wave")[0], cells(ahead, "wave")[row]);
  }
}

TEST(Tracker, KnowsTheModelsCodesForMissingValues) {
  Options options = with_doses(tiny(5));
  options.table.missing = {"-200"};
  const Model model = fit(dosing(20, 1), options);
  const auto after = [&](double marker) {
    const std::unique_ptr<Tracker> tracker = model.track();
    tracker->observe(0.0, {{"level", 1}, {"marker", marker}});
    return to_csv(tracker->forecast("1").table);
  };
  EXPECT_EQ(after(-200), after(NAN));
}

}  // namespace
}  // namespace driftline

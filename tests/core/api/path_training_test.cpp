#include "api/path_tables.hpp"
#include "expect_error.hpp"

namespace driftline {
namespace {

TEST(PathTraining, GivesOneModelForOneSeedOnAnyNumberOfThreads) {
  const Table data = dosing(60, 1);
  Options options = with_doses(tiny(12));
  options.dropout = 0.1;
  options.batch = 70;
  const std::string bytes = fit(data, options).save();
  options.threads = 3;
  EXPECT_EQ(fit(data, options).save(), bytes);
  options.seed = 1;
  EXPECT_NE(to_csv(fit(data, options).forecast(data, {"9"}).table),
            to_csv(Model::load(bytes).forecast(data, {"9"}).table));
}

TEST(PathTraining, ResumesToTheVeryModelOfAnUninterruptedRun) {
  const Table data = dosing(40, 1);
  const Options options = with_doses(tiny(50));
  Training first(data, options);
  for (int step = 0; step < 27; ++step) first.step();
  (void)first.model();
  Training second(data, options);
  second.resume(first.checkpoint());
  while (second.step()) {
  }
  EXPECT_EQ(second.model().save(), fit(data, options).save());
  expect_error(ErrorCode::bad_model, "other data",
               [&] { Training(dosing(40, 2), options).resume(first.checkpoint()); });
}

struct Units {
  double time_scale, time_shift, value_scale, value_shift;
};

TEST(PathTraining, DoesNotDependOnUnitsOrOrigins) {
  const auto run = [](const Units& units) {
    Table data = simulate("pendulum", {.count = 60});
    for (double& time : data.columns[1].cells) time = time * units.time_scale + units.time_shift;
    for (double& x : data.columns[4].cells) x = x * units.value_scale + units.value_shift;
    const Model model = fit(data, {.threads = 1, .steps = 10});
    const auto at = [&](double time) { return time * units.time_scale + units.time_shift; };
    std::vector<double> results =
        cells(model.forecast(data, {std::vector{at(0.71), at(2.5)}, at(0.5)}).table, "momentum1");
    for (double& x : results) x = (x - units.value_shift) / units.value_scale;
    results.push_back(model.info().step / units.time_scale / 0.025);
    return results;
  };
  const std::vector<double> plain = run({1, 0, 1, 0});
  EXPECT_NEAR(plain.back(), 3, 1e-9);
  for (const Units& units :
       {Units{3600, 1.7e9, 1e9, 0}, {1, 1.7e9, 1, 0}, {4e-8, 0, 1e-9, 0}, {40, 1900, 1, 1e6}}) {
    const std::vector<double> other = run(units);
    for (std::size_t i = 0; i < plain.size(); ++i) {
      ASSERT_NEAR(other[i], plain[i], 1e-4) << units.time_scale;
    }
  }
}

TEST(PathTraining, InOtherUnitsEndsAsCloseAsAnotherSeedDoes) {
  const auto run = [](double time_scale, double value_shift, std::uint64_t seed) {
    Table data = dosing(60, 1);
    for (double& time : data.columns[1].cells) time *= time_scale;
    for (double& marker : data.columns[3].cells) marker += value_shift;
    const Model model = fit(
        data,
        with_doses(
            {.seed = seed, .threads = 1, .effort = Effort::quick, .model = ModelType::jump_ode}));
    return cells(model.forecast(data, {std::vector{5 * time_scale}, 2 * time_scale}).table,
                 "level");
  };
  const std::vector<double> plain = run(1, 0, 0);
  const auto distance = [&](const std::vector<double>& other) {
    double sum = 0;
    for (std::size_t i = 0; i < plain.size(); ++i) sum += std::abs(other[i] - plain[i]);
    return sum;
  };
  EXPECT_LT(distance(run(1e-9, 1e6, 0)), distance(run(1, 0, 1)));
}

TEST(PathTraining, KeepsTheStepSaneDespiteTinyAndHugeGaps) {
  Table data{{{"time"}, {"x"}}};
  for (int i = 0; i < 400; ++i) {
    const double time = i + (i >= 200 ? 1e12 : 0);
    add_row(data, {time, std::sin(0.3 * i)});
    add_row(data, {time + 1e-3, std::sin(0.3 * i)});
  }
  Options options = tiny(10);
  options.table.kind = Kind::paths;
  const Model model = fit(data, options);
  EXPECT_GT(model.info().step, 0.05);
  EXPECT_LT(model.info().horizon, 100);
  EXPECT_LT(model.evaluate(data).paths->overall.mae, 1);
}

TEST(PathTraining, LearnsOneLongSeriesFromWindows) {
  Table data{{{"time"}, {"x"}}};
  for (int i = 0; i < 1000; ++i) add_row(data, {0.5 * i, std::sin(0.4 * i)});
  Options options = tiny(300);
  options.horizon = 4;
  options.width = 16;
  const Table ahead = fit(data, options).forecast(data, {"500:503:0.5"}).table;
  for (int i = 0; i < 7; ++i) EXPECT_NEAR(cells(ahead, "x")[i], std::sin(0.4 * (1000 + i)), 0.15);
}

TEST(PathTraining, ForecastsAConstantCoordinateExactly) {
  Table data = simulate("ou", {.count = 20});
  data.columns.push_back({"fixed", std::vector(data.columns[0].cells.size(), 0.1)});
  const Table ahead = fit(data, tiny(5)).forecast(data, {"0.505,7"}).table;
  for (const char* name : {"fixed", "fixed_lower", "fixed_upper"}) {
    EXPECT_EQ(cells(ahead, name), std::vector(40, 0.1));
  }
}

TEST(PathTraining, SurvivesAWildLearningRate) {
  const Table data = simulate("ou", {.count = 50});
  Options options = tiny(100);
  options.learning_rate = 1000;
  Training training(data, options);
  while (training.step()) {
  }
  EXPECT_GT(training.summary().recoveries, 0);
  const Errors errors = training.model().evaluate(data, {.until = 0.0}).paths->overall;
  EXPECT_LT(errors.mse, errors.last_value_mse);
}

TEST(PathTraining, PresetsHaveThePapersSizesAndYieldToOptions) {
  const Table data = simulate("gbm", {.count = 250});
  Training paper(data, {.preset = Preset::paper_gbm});
  EXPECT_EQ(paper.progress().steps, 200);  // 200 of the paths train: one batch an epoch
  const auto weights = [](int in, int out) { return (in + 1) * 100 + 101 * out; };
  const int networks =
      weights(1 + 100 + 2 + 14 + 1, 100) + weights(1 + 100 + 14, 100) + weights(100, 1);
  const int bands = (6 + 1) * 32 + 33 * 2;
  EXPECT_EQ(paper.preview().info().parameters, networks + bands);
  EXPECT_LT(Training(data, {.width = 10, .preset = Preset::paper_gbm}).preview().info().parameters,
            6000U);
}

TEST(PathTraining, RefusesWhatItCannotDo) {
  const Table data = simulate("ou", {.count = 40});
  const auto refused = [&](ErrorCode code, const char* words, const Options& options) {
    expect_error(code, words, [&] { return Training(data, options); });
  };
  refused(ErrorCode::limit, "step", {.step = 1e-9});
  refused(ErrorCode::limit, "signature", {.signature = 16});
  refused(ErrorCode::limit, "1 GB", {.batch = 16384, .width = 2048});
  refused(ErrorCode::limit, "16 million", {.width = 2048, .depth = 8});
  refused(ErrorCode::bad_option, "horizon", {.horizon = 1e-4});
  refused(ErrorCode::bad_option, "keep", {.skipping = Skipping::all, .keep = 0.5});
}

}  // namespace
}  // namespace driftline

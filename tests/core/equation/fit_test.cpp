#include <gmock/gmock.h>

#include <cmath>

#include "api/path_tables.hpp"
#include "expect_error.hpp"
#include "storage/safetensors.hpp"

namespace driftline {
namespace {

using testing::ContainsRegex;
using testing::MatchesRegex;

const Options k_sde{.threads = 1, .model = ModelType::sde};

double at(const Table& table, const std::string& name, std::size_t row = 0) {
  return cells(table, name).at(row);
}

const Table& well_paths() {
  static const Table table = simulate("double-well", {.count = 25, .observe = 0.7, .seed = 1});
  return table;
}

const Model& well_model() {
  static const Model model = fit(well_paths(), k_sde);
  return model;
}

// Predators and prey, with errors of 2% and a fifth of the cells empty.
Table predators_and_prey(int rows) {
  Table table{{{"time"}, {"prey"}, {"predators"}}};
  base::Random random(3);
  double x = 10, y = 5;
  for (int step = 0, row = 0; row < rows; ++step) {
    if (random.uniform() < 0.005) {
      const auto seen = [&](double value) {
        return random.uniform() < 0.2 ? NAN : value + 0.2 * random.normal();
      };
      add_row(table, {0.001 * step, seen(x), seen(y)});
      ++row;
    }
    x *= std::exp(0.001 * (1 - 0.1 * y));
    y *= std::exp(0.001 * (0.075 * x - 1.5));
  }
  return table;
}

TEST(Equation, FindsTheDoubleWell) {
  const ModelInfo info = well_model().info();
  EXPECT_EQ(info.type, "sde");
  EXPECT_THAT(info.formula, MatchesRegex(R"(dx/dt = [0-9.]+\*x - [0-9.]+\*x\^3)"));
  EXPECT_THAT(info.found.at(1), ContainsRegex(R"(x\^3 is -[0-9.]+ \(standard error 0\.0[4-9])"));
  EXPECT_NEAR(info.sigma.at(0), 0.6, 0.04);
  EXPECT_EQ(info.noise_formula, "");
  const Table drift = well_model().drift(read_csv("x\n0.5\n1.5\n"));
  EXPECT_NEAR(at(drift, "x", 0), 0.375, 0.1);
  EXPECT_NEAR(at(drift, "x", 1), -1.875, 0.35);
  expect_error(ErrorCode::bad_table, "\"x\"",
               [] { return well_model().drift(read_csv("y\n1\n")); });
}

TEST(Equation, StaysWithinTheDegreeThatIsAskedFor) {
  Options options = k_sde;
  options.degree = 1;
  EXPECT_THAT(fit(predators_and_prey(60), options).info().formula,
              testing::Not(ContainsRegex("\\^|prey\\*pred")));
}

TEST(Equation, FindsANoiseThatGrowsWithTheRoot) {
  const Model model =
      fit(simulate("cir", {.count = 3, .observe = 0.1, .times = "0:40:0.01"}), k_sde);
  EXPECT_THAT(model.info().noise_formula, MatchesRegex(R"(noise of x = 0\.[78][0-9]*\*sqrt\(x\))"));
  EXPECT_NEAR(at(model.noise(read_csv("x\n2.25\n")), "x"), 1.2, 0.08);
}

TEST(Equation, FindsAnOdeThroughErrorsAndEmptyCells) {
  const Model model = fit(predators_and_prey(220), k_sde);
  EXPECT_THAT(model.info().formula,
              MatchesRegex("dprey/dt = [0-9.]+\\*prey - [0-9.]+\\*prey\\*predators\n"
                           "dpredators/dt = -[0-9.]+\\*predators \\+ [0-9.]+\\*prey\\*predators"));
  EXPECT_THAT(model.info().sigma, testing::Each(0));
  const Table drift = model.drift(read_csv("prey,predators\n30,5\n"));
  EXPECT_NEAR(at(drift, "prey"), 15, 0.15);
  EXPECT_NEAR(at(drift, "predators"), 3.75, 0.05);
}

TEST(Equation, WinsTheDefaultFitOfExactDataWithoutANetwork) {
  const Table data = simulate("lorenz", {.count = 25, .observe = 0.4, .times = "0:0.5:0.02"});
  Training training(data, {.threads = 1});
  while (training.step()) {
  }
  EXPECT_LT(training.progress().step, training.progress().steps / 2);
  EXPECT_EQ(training.model().info().type, "sde");
  EXPECT_EQ(training.model().info().formula,
            "dx/dt = -10*x + 10*y\ndy/dt = 28*x - 1*y - 1*x*z\ndz/dt = -2.667*z + 1*x*y");
}

TEST(Equation, FindsCorrelatedNoiseAndSamplesIt) {
  const Model model = fit(simulate("paired-bm", {.count = 30, .observe = 0.4}), k_sde);
  const Table futures =
      model.sample_paths(read_csv("id,time,x,y\n0,0,0,0\n"), {.times = "0.5", .draws = 4000});
  double xy = 0, xx = 0, yy = 0;
  for (std::size_t row = 0; row < 4000; ++row) {
    const double x = at(futures, "x", row), y = at(futures, "y", row);
    xy += x * y, xx += x * x, yy += y * y;
  }
  EXPECT_NEAR(xy / std::sqrt(xx * yy), 0.9, 0.05);
}

TEST(Equation, SamplesFuturesThatAgreeWithItsBands) {
  const Table start = read_csv("id,time,x\n0,0,0\n");
  const ForecastOptions request{.times = "0,4", .seed = 5, .draws = 3000};
  const Table band = well_model().forecast(start, request).table;
  const Table futures = well_model().sample_paths(start, request);
  EXPECT_EQ(cells(futures, "x"), cells(well_model().sample_paths(start, request), "x"));
  double inside = 0, on_the_ridge = 0, in_a_well = 0;
  for (std::size_t draw = 0; draw < 3000; ++draw) {
    ASSERT_EQ(at(futures, "x", 2 * draw), 0);
    const double x = at(futures, "x", 2 * draw + 1);
    inside += x > at(band, "x_lower", 1) && x < at(band, "x_upper", 1);
    on_the_ridge += std::abs(x) < 0.2;
    in_a_well += std::abs(x - 1) < 0.2;
  }
  EXPECT_NEAR(inside / 3000, 0.9, 0.035);
  EXPECT_GT(in_a_well, 2 * on_the_ridge);
}

TEST(Equation, TracksAsItForecastsWhateverElseIsAsked) {
  const Table history = read_csv("id,time,x\n0,0,0.3\n0,0.45,0.9\n0,0.6,400\n0,1,1.2\n");
  const std::unique_ptr<Tracker> tracker = well_model().track();
  for (std::size_t row = 0; row < 4; ++row) {
    tracker->observe(at(history, "time", row), {{"x", at(history, "x", row)}});
  }
  const Table batch = well_model().forecast(history, {.times = "0.5,1.01,1.7,2.33"}).table;
  const Table tracked = tracker->forecast(std::vector{2.33}).table;
  for (const char* name : {"x", "x_lower", "x_upper"}) {
    EXPECT_EQ(at(tracked, name), at(batch, name, 3));
  }
  EXPECT_NEAR(at(batch, "x", 1), 1.2, 0.05);
}

TEST(Equation, KeepsItsQuantilesInOrderFromAnyStart) {
  for (const double start : {-1e6, -3.0, 0.0, 1.0, 2.7, 40.0}) {
    const Table history{{{"id", {0}}, {"time", {0}}, {"x", {start}}}};
    const Table forecast =
        well_model()
            .forecast(history, {.times = "0.001,0.3,5", .quantiles = {1e-5, 0.004, 0.5, 0.9999}})
            .table;
    for (std::size_t row = 0; row < 3; ++row) {
      std::vector<double> values;
      for (const int column : {5, 6, 3, 7, 4, 8}) {
        values.push_back(forecast.columns[column].cells[row]);
      }
      EXPECT_TRUE(std::ranges::is_sorted(values) && values.front() < values.back()) << start;
    }
  }
}

TEST(Equation, IsTheSameAfterResumingOnOtherThreadsAndAfterLoading) {
  const Table data = predators_and_prey(60);
  Training first(data, k_sde);
  for (int i = 0; i < 7; ++i) first.step();
  EXPECT_EQ(first.preview().info().type, "sde");
  Options options = k_sde;
  options.threads = 3;
  Training second(data, options);
  second.resume(first.checkpoint());
  EXPECT_EQ(second.progress().step, first.progress().step);
  for (Training* training : {&first, &second}) {
    while (training->step()) {
    }
  }
  const std::string bytes = first.model().save();
  EXPECT_EQ(bytes, second.model().save());
  EXPECT_EQ(to_csv(Model::load(bytes).forecast(data, {}).table),
            to_csv(first.model().forecast(data, {}).table));
}

TEST(Equation, RefusesADamagedFile) {
  for (const auto& [key, text] : {std::pair{"parameters", "[0,1,0,-1,-0.1,0,0]"},
                                  {"parameters", "[0,1,0,-1,0.1,0,9]"},
                                  {"parameters", "[1]"},
                                  {"axes", "[0,0,0,0,0]"},
                                  {"axes", "[0,1,0,1,-1]"},
                                  {"degree", "[40]"},
                                  {"solver_step", "[0]"}}) {
    storage::ModelFile file = storage::read_model_file(well_model().save());
    file.metadata.at(key) = text;
    expect_error(ErrorCode::bad_model, "",
                 [&] { return Model::load(storage::write_model_file(file)); });
  }
}

TEST(Equation, SaysWhatItCannotServe) {
  expect_error(ErrorCode::bad_option, "`events`",
               [] { return fit(dosing(9, 1), with_doses(k_sde)); });
  Options options = k_sde;
  options.table = {.columns = {"level"}, .covariates = {{"weight"}}};
  expect_error(ErrorCode::bad_option, "covariates", [&] { return fit(dosing(9, 1), options); });
  expect_error(ErrorCode::bad_option, "at least 10",
               [] { return fit(predators_and_prey(8), k_sde); });
  Table wide = well_paths();
  for (const char name : std::string("abcdefgh")) {
    wide.columns.push_back({{name}, cells(wide, "x")});
  }
  expect_error(ErrorCode::bad_option, "at most 8", [&] { return fit(wide, k_sde); });
  expect_error(ErrorCode::limit, "solver steps",
               [] { return well_model().forecast(well_paths(), {.times = "1e9"}); });
}

}  // namespace
}  // namespace driftline

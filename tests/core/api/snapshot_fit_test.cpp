#include <numeric>

#include "api/snapshot_tables.hpp"
#include "expect_error.hpp"
#include "storage/safetensors.hpp"

namespace driftline::snapshot_tests {
namespace {

TEST(SnapshotFit, FindsTheLinearLawAndItsNoise) {
  const Table data = simulate("linear", {.seed = 1});
  const Model model =
      fit(data, {.steps = 500, .batch = 128, .step = 0.04, .drift = DriftFamily::affine});
  const Table drift = model.drift({{{"x2", {0, 0, 1}}, {"x1", {0, 1, 0}}}});
  const std::vector<double>& first = cells(drift, "x1");
  const std::vector<double>& second = cells(drift, "x2");
  EXPECT_NEAR(first[0], 12, 1.8);
  EXPECT_NEAR(first[1] - first[0], -4, 0.6);
  EXPECT_NEAR(second[0], 12, 1);
  EXPECT_NEAR(second[2] - second[0], -1, 0.1);
  for (const double sigma : model.info().sigma) EXPECT_NEAR(sigma, 1, 0.15);

  const Table test = simulate("linear", {.count = 300, .times = "0,0.5", .seed = 2});
  const SnapshotScore score = model.evaluate(test, {.truth = "linear"}).snapshots.at(0);
  EXPECT_LT(score.w1, 2 * score.floor);
  EXPECT_FALSE(score.floor_from_halves);
  EXPECT_NEAR(score.spread, 1, 0.15);
}

TEST(SnapshotFit, AHugeLastGapDoesNotBlurTheShortOnes) {
  const Table data = simulate("linear", {.count = 300, .times = "0,0.1,0.2,0.4,20"});
  const Model model = fit(data, {.steps = 400, .batch = 128, .drift = DriftFamily::affine});
  const std::vector<double> drift = cells(model.drift({{{"x1", {0, 1}}, {"x2", {0, 0}}}}), "x1");
  EXPECT_NEAR(drift[1] - drift[0], -4, 0.5);
  const Model loaded = Model::load(model.save());
  EXPECT_EQ(loaded.info().horizon, 20);
  EXPECT_EQ(to_csv(ahead(loaded, data, "0.3,9")), to_csv(ahead(model, data, "0.3,9")));
}

TEST(SnapshotFit, ReplicatesMomentsApartDoNotSetTheStep) {
  const Table data = simulate("mixture", {.count = 300, .times = "0,0.01,0.6,0.61"});
  Options options = brief(1);
  options.drift = DriftFamily::affine;
  EXPECT_NEAR(fit(data, options).info().step, 0.59 / 80, 1e-9);
}

TEST(SnapshotFit, ManySmallSnapshotsGiveTheRateOfTheirSlowChange) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int snapshot = 0; snapshot < 300; ++snapshot) {
    const double left = std::exp(-0.01 * snapshot);  // dX = -X dt + dW, from N(4, 1)
    for (int i = 0; i < 10; ++i) {
      add_row(data,
              {0.01 * snapshot, 4 * left + std::sqrt((1 + left * left) / 2) * random.normal()});
    }
  }
  Options options = brief(300);
  options.drift = DriftFamily::affine;
  const std::vector<double> drift = cells(fit(data, options).drift({{{"x", {0, 1}}}}), "x");
  EXPECT_NEAR(drift[1] - drift[0], -1, 0.3);
}

TEST(SnapshotFit, BothWeakFormsLearnToMoveThePopulation) {
  const Table data = simulate("linear", {.count = 200, .times = "0,0.1,0.2"});
  for (const WeakForm form : {WeakForm::one_step, WeakForm::many_steps}) {
    Options options = weak(brief(400), form);
    options.drift = DriftFamily::network;
    options.sigma = {1};
    const SnapshotScore score = fit(data, options).evaluate(data, {.until = 0.0}).snapshots.at(1);
    EXPECT_LT(score.w1, 0.25 * score.unmoved);
  }
}

TEST(SnapshotFit, ChoosesAFamilyThatCanSplitACloud) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int i = 0; i < 300; ++i) {
    add_row(data, {0, random.normal()});
    add_row(data, {1, (i % 2 == 0 ? 2 : -2) + 0.2 * random.normal()});
  }
  Options options = brief(300);
  options.batch = 64;
  options.step = 0.25;
  options.sigma = {0.3};
  const SnapshotScore score = fit(data, options).evaluate(data).snapshots.at(0);
  EXPECT_LT(score.w1, 0.45);  // no Gaussian comes closer than 0.9
}

TEST(SnapshotFit, ASmoothRouteCarriesACloudWholeAcrossEmptySpace) {
  const auto circling = [](const std::vector<double>& times) {
    Table table{{{"time"}, {"x"}, {"y"}}};
    base::Random random(times.size());
    for (const double time : times) {
      for (int i = 0; i < 200; ++i) {
        add_row(table, {time, 30 * std::cos(time) + random.normal(),
                        30 * std::sin(time) + random.normal()});
      }
    }
    return table;
  };
  Options options = smooth(brief(200));
  options.batch = 128;
  const Model model = fit(circling({0, 0.5, 1, 1.5, 2}), options);
  const SnapshotScore score = model.evaluate(circling({0.5, 0.75})).snapshots.at(0);
  EXPECT_NEAR(score.spread, 1, 0.15);
  EXPECT_LT(score.w1, 0.6);  // a straight line would miss by 0.93
}

TEST(SnapshotFit, IsTheSameOnAnyThreadCountAndAfterResuming) {
  for (Options options : {brief(6), weak(brief(4)), smooth(brief(4))}) {
    options.batch = 256;
    const std::string whole = fit(clouds(), options).save();
    options.threads = 3;
    std::string checkpoint;
    for (bool going = true; going;) {
      Training training(clouds(), options);
      if (!checkpoint.empty()) training.resume(checkpoint);
      going = training.step() && training.step();
      (void)training.summary();
      (void)training.preview();
      checkpoint = training.checkpoint();
      if (!going) {
        EXPECT_EQ(training.model().save(), whole);
      }
    }
    options.seed = 1;
    EXPECT_NE(cells(ahead(fit(clouds(), options), clouds(), "0.1"), "x1"),
              cells(ahead(Model::load(whole), clouds(), "0.1"), "x1"));
  }
}

TEST(SnapshotFit, IgnoresUnitsOriginsAndRowOrder) {
  struct Change {
    double time_unit, time_origin, unit, origin;
  };
  for (const Options& options : {brief(), smooth(brief())}) {
    const Model model = fit(clouds(), options);
    const Table expected = ahead(model, clouds(), "0.13");
    for (const auto [time_unit, time_origin, unit, origin] :
         {Change{86400, 1.7e9, 1e9, 0}, {1e-9, 0, 1e-9, 0}, {100, 2000, 1, 1e6}}) {
      Table data = clouds();
      for (double& time : data.columns[0].cells) time = time_origin + time_unit * time;
      for (double& value : data.columns[1].cells) value = origin + unit * value;
      for (Column& column : data.columns) std::ranges::reverse(column.cells);
      const Model changed = fit(data, options);
      EXPECT_NEAR(changed.info().step / time_unit / model.info().step, 1, 1e-6);
      const Table moved = ahead(changed, data, std::vector{time_origin + time_unit * 0.13});
      for (std::size_t row = 0; row < 60; ++row) {
        ASSERT_NEAR((cells(moved, "x1")[row] - origin) / unit, cells(expected, "x1")[row], 1e-4);
        ASSERT_NEAR(cells(moved, "x2")[row], cells(expected, "x2")[row], 1e-4);
      }
    }
  }
}

TEST(SnapshotFit, TakesOddTables) {
  Table constant = clouds();
  constant.columns.insert(constant.columns.begin() + 1, {"c", std::vector(180, 0.1)});
  Options named = brief();
  named.table.columns = {"c", "x1", "x2"};
  named.sigma = {1};
  const Model model = fit(constant, named);
  EXPECT_EQ(cells(ahead(model, constant, "0.3"), "c"), std::vector(60, 0.1));
  EXPECT_EQ(model.info().sigma[0], 0);
  EXPECT_NEAR(model.info().sigma[1], 1, 1e-6);

  Table uneven = clouds();
  for (std::size_t row = 60; row < 120; ++row) uneven.columns[0].cells[row] = 1e-9;
  const Table last_is_one_point = head(clouds(), 121);
  const Table first_is_one_point = rows_where(clouds(), [](std::size_t row) { return row >= 59; });
  const Table single_points = rows_where(clouds(), [](std::size_t row) { return row % 60 == 0; });
  for (const Table& data : {uneven, last_is_one_point, first_is_one_point, single_points}) {
    for (const Options& options : {brief(2), weak(brief(2)), smooth(brief(2))}) {
      Training training(data, options);
      while (training.step()) {
      }
      EXPECT_TRUE(all_finite(ahead(training.model(), data, "0.1,0.3")));
      for (const Evaluation& evaluation :
           {training.model().evaluate(data), training.summary().held_out}) {
        for (const SnapshotScore& score : evaluation.snapshots) {
          EXPECT_TRUE(std::isfinite(score.w1 + score.floor + score.spread + score.energy));
        }
      }
    }
  }
}

TEST(SnapshotFit, LeavesOutAPointWithAMissingCoordinateAndSaysSo) {
  Table data = clouds();
  data.columns[2].cells[0] = NAN;
  const Forecast forecast = fit(data, brief(1)).forecast(data, {.times = "0.01"});
  EXPECT_EQ(cells(forecast.table, "x2").size(), 59U);
  EXPECT_TRUE(all_finite(forecast.table));
  EXPECT_EQ(forecast.notes.size(), 1U);
}

TEST(SnapshotFit, RecoversFromAWildLearningRate) {
  for (Options options : {brief(40), weak(brief(40))}) {
    options.drift = DriftFamily::polynomial;
    options.learning_rate = 1000;
    Training training(clouds(), options);
    while (training.step()) {
    }
    EXPECT_GT(training.summary().recoveries, 0);
    EXPECT_TRUE(all_finite(ahead(training.model(), clouds(), "0.1")));
  }
}

TEST(SnapshotFit, NamesWhatItRefuses) {
  expect_error(ErrorCode::bad_table, "snapshot", [] { return fit(head(clouds(), 60), brief()); });
  const auto refused = [](ErrorCode code, const char* words, const char* json) {
    Options options = brief();
    options.set_json(json);
    expect_error(code, words, [&] { return fit(clouds(), options); });
  };
  refused(ErrorCode::bad_option, "`sigma` has 3", R"({"sigma": [1, 2, 3]})");
  refused(ErrorCode::bad_option, "`sigma` is far larger", R"({"sigma": 1e30})");
  refused(ErrorCode::bad_option, "drift=polynomial", R"({"degree": 2, "drift": "affine"})");
  refused(ErrorCode::bad_option, "drift=network", R"({"width": 2, "drift": "affine"})");
  refused(ErrorCode::bad_option, "weak-form", R"({"form": "one-step"})");
  refused(ErrorCode::limit, "`step` is too small", R"({"step": 1e-9})");
  refused(ErrorCode::limit, "1 GB", R"({"step": 1e-4, "width": 1024, "depth": 1})");
}

TEST(SnapshotFit, ASteadyDriftInTwoSnapshotsGoesOn) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int i = 0; i < 600; ++i) add_row(data, {1. * (i % 2), 3 * (i % 2) + random.normal()});
  const std::vector<double> moved = cells(ahead(fit(data, brief(300)), data, "5"), "x");
  EXPECT_NEAR(std::accumulate(moved.begin(), moved.end(), 0.0) / 300, 15, 1);
}

TEST(SnapshotFit, KeepsTheWeightsThatTrainedOnAllPoints) {
  // The held-out loss of so few points is noisy, and is often at its lowest early in the race.
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Options options = brief(100);
    options.seed = seed;
    Training training(simulate("mixture", {.count = 4, .times = "0,0.05,0.2", .seed = seed}),
                      options);
    while (training.step()) {
    }
    EXPECT_EQ(training.summary().best_step, 100) << seed;
  }
}

TEST(SnapshotFit, OneFamilyAlsoTrainsOnTheHeldOutPoints) {
  Table data{{{"time"}, {"x"}}};
  for (const double x : {-1, 0, 1, 2}) {
    add_row(data, {0, x});
    add_row(data, {1, 3 * x + 10});
  }
  // A smooth route passes through the mean of the points that trained it.
  const storage::ModelFile file = storage::read_model_file(fit(data, smooth(brief(2))).save());
  EXPECT_NEAR(file.numbers("centre")[0] + file.numbers("scale")[0] * file.numbers("knot_means")[1],
              11.5, 1e-5);
}

}  // namespace
}  // namespace driftline::snapshot_tests

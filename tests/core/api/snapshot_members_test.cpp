#include "api/snapshot_tables.hpp"
#include "expect_error.hpp"

namespace driftline::snapshot_tests {
namespace {

using Names = std::vector<std::string>;

Names names(const Table& table) {
  Names all;
  for (const Column& column : table.columns) all.push_back(column.name);
  return all;
}

std::string text(const Table& table, const std::string& name, std::size_t row) {
  const Column& column = *std::ranges::find(table.columns, name, &Column::name);
  return column.labels.at(static_cast<std::size_t>(column.cells.at(row)));
}

// Stem cells become "high" under the drug, and "low" without it. The times are interleaved.
Table trial(const std::string& first_arm = "") {
  std::string csv = "barcode,day,arm,type,x\n";
  base::Random random(1);
  for (int i = 0; i < 240; ++i) {
    const int day = i % 3;
    const bool drug = i % 2 == 0;
    const std::string arm = day == 0 && !first_arm.empty() ? first_arm
                            : drug                         ? "drug"
                                                           : "none given";
    csv += std::to_string(9000 - i) + "c," + std::to_string(day) + "," + arm + "," +
           (day == 0 ? "stem"
            : drug   ? "high"
                     : "low") +
           "," + std::to_string((drug ? 2 : -2) * day + 0.3 * random.normal()) + "\n";
  }
  return read_csv(csv);
}

Model fit_trial(const Table& data) {
  return Model::load(
      fit(data, {.threads = 1, .steps = 150, .batch = 64, .drift = DriftFamily::affine}).save());
}

TEST(SnapshotMembers, KeepTheirOrderIdsAndLabelsThroughSamplePaths) {
  const Table data = trial();
  const Model model = fit_trial(data);
  const Table paths = model.sample_paths(data, {.times = "0,2"});
  ASSERT_EQ(names(paths), Names({"barcode", "day", "x", "arm", "type"}));
  for (std::size_t member = 0; member < 80; ++member) {
    for (const char* name : {"barcode", "arm", "type"}) {
      ASSERT_EQ(text(paths, name, 2 * member + 1), text(data, name, 3 * member));
    }
    ASSERT_EQ(cells(paths, "x")[2 * member], cells(data, "x")[3 * member]);
    ASSERT_EQ(cells(paths, "x")[2 * member + 1] > 0, text(data, "arm", 3 * member) == "drug");
  }
  const Table forecast = ahead(model, data, "1.5");
  ASSERT_EQ(names(forecast), Names({"day", "x", "arm", "type"}));
  for (std::size_t row = 0; row < 80; ++row) {
    ASSERT_EQ(text(forecast, "type", row), cells(forecast, "x")[row] > 0 ? "high" : "low");
  }
  const SnapshotScore score = model.evaluate(data).snapshots.at(0);
  ASSERT_EQ(score.by_condition.size(), 2U);
  EXPECT_EQ(score.by_condition[1].condition, "arm=drug");
  expect_error(ErrorCode::bad_table, "new to the model",
               [&] { return model.drift(read_csv("arm,x\nother,1\n")); });
}

TEST(SnapshotMembers, HaveFatesUnderTheirOwnCondition) {
  const Table data = trial();
  const Model model = fit_trial(data);
  const Table fates = model.fates(data, {.label = "type", .times = "2,0", .threads = 1});
  ASSERT_EQ(names(fates), Names({"barcode", "day", "fate_day", "arm", "type", "type=high",
                                 "type=low", "type=stem"}));
  for (std::size_t row = 0; row < 240; ++row) {
    ASSERT_EQ(text(fates, "barcode", 2 * row), text(data, "barcode", row));
    ASSERT_GT(cells(fates, row % 2 == 0 ? "type=high" : "type=low")[2 * row], 0.97);
    ASSERT_EQ(cells(fates, "type=stem")[2 * row + 1], 1);
  }
  expect_error(ErrorCode::bad_option, "`label`", [&] { return model.fates(data, {.times = "2"}); });
  expect_error(ErrorCode::bad_table, "distinct",
               [&] { return model.fates(data, {.label = "x", .times = "2"}); });
}

TEST(SnapshotMembers, OfABaselineGoOnUnderEveryCondition) {
  const Table data = trial("before");
  const Table forecast = fit_trial(data).forecast(data, {.times = "2", .until = 0.0}).table;
  ASSERT_EQ(cells(forecast, "x").size(), 160U);
  for (std::size_t row = 0; row < 160; ++row) {
    ASSERT_EQ(text(forecast, "arm", row), cells(forecast, "x")[row] > 0 ? "drug" : "none given");
  }
}

TEST(SnapshotGrowth, IsAModeOrAColumnAndComesBackAsRates) {
  Options options = brief();
  options.set("growth", "none");
  EXPECT_EQ(options.growth, GrowthMode::none);
  Table data = clouds();
  EXPECT_EQ(fit(data, options).info().growth, "none");

  data.columns.push_back({"rate", cells(data, "x1")});
  options = brief();
  options.set("growth", "rate");
  const Model model = Model::load(fit(data, options).save());
  EXPECT_EQ(model.info().growth, "given");
  EXPECT_NEAR(cells(model.growth({{{"time", {0.05}}, {"x1", {1}}, {"x2", {0}}}}), "growth")[0], 1,
              0.15);
  EXPECT_EQ(names(model.sample_paths(data, {.times = "0.1"})).back(), "descendants");
}

TEST(SnapshotNoise, GrowsWithAPrice) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int i = 0; i < 900; ++i) {
    add_row(data, {1. * (i % 3), 10 * std::exp(0.5 * std::sqrt(i % 3) * random.normal())});
  }
  const Model model = fit(data, brief(200));
  const std::vector<double> noise = cells(model.noise({{{"x", {4, 40}}}}), "x");
  EXPECT_NEAR(noise[0], 2, 0.4);
  EXPECT_NEAR(noise[1], 20, 4);
  EXPECT_TRUE(model.info().noise_formula.ends_with("*x"));
}

TEST(SnapshotFit, TheWeakFormFindsTheLinearLawWithItsNoise) {
  Options options = weak(brief(20));
  options.drift = DriftFamily::affine;
  const Model model = fit(simulate("linear", {}), options);
  const Table drift = model.drift({{{"x1", {0, 1}}, {"x2", {0, 1}}}});
  EXPECT_NEAR(cells(drift, "x1")[1] - cells(drift, "x1")[0], -4, 0.6);
  EXPECT_NEAR(cells(drift, "x2")[1] - cells(drift, "x2")[0], -1, 0.15);
  for (const double sigma : model.info().sigma) EXPECT_NEAR(sigma, 1, 0.25);
}

TEST(SnapshotFit, TheWeakFormDoesNotExplainADipByForgettingTheStart) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int i = 0; i < 500; ++i) {
    add_row(data, {1. * (i % 5), (i % 5 - 2) * (i % 5 - 2) + random.normal()});
  }
  Options options = weak(brief(5));
  options.drift = DriftFamily::affine;
  const std::vector<double> drift = cells(fit(data, options).drift({{{"x", {0, 1}}}}), "x");
  EXPECT_NEAR(drift[1] - drift[0], 0, 0.1);
}

}  // namespace
}  // namespace driftline::snapshot_tests

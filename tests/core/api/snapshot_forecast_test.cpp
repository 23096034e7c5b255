#include "api/snapshot_tables.hpp"
#include "expect_error.hpp"

namespace driftline::snapshot_tests {
namespace {

TEST(SnapshotForecast, MovesTheLatestSnapshotAndNoTimeChangesAnother) {
  const Table data = clouds();
  const Model model = fit(data, smooth(brief()));
  std::vector<double> seen(cells(data, "x1").begin() + 60, cells(data, "x1").begin() + 120);
  std::ranges::sort(seen);
  EXPECT_EQ(cells(ahead(model, data, "0.05"), "x1"), seen);
  EXPECT_EQ(to_csv(model.forecast(data, {.times = "0.3", .until = 0.1}).table),
            to_csv(ahead(model, head(data, 120), "0.3")));
  EXPECT_EQ(to_csv(head(ahead(model, data, "0.137,0.01,0.101,0.3"), 60)),
            to_csv(ahead(model, data, "0.137")));
  EXPECT_TRUE(model.forecast(data, {.times = "0.1"}).notes.empty());
  EXPECT_EQ(model.forecast(data, {.times = "0.3,0.4"}).notes.size(), 1U);

  expect_error(ErrorCode::bad_option, "before the first snapshot",
               [&] { return ahead(model, data, "-1"); });
  expect_error(ErrorCode::limit, "solver steps",
               [&] { return ahead(fit(data, brief()), data, "1e12"); });
  expect_error(ErrorCode::bad_table, "nothing to score",
               [&] { return model.evaluate(data, {.until = 1.0}); });
  expect_error(ErrorCode::bad_option, "gbm",
               [&] { return model.evaluate(data, {.truth = "gbm"}); });
  expect_error(ErrorCode::bad_table, "time",
               [&] { return model.drift({{{"x1", {0}}, {"x2", {0}}}}); });
}

TEST(SnapshotForecast, ASmoothRouteComesToRestPastTheLastSnapshot) {
  const Table data = clouds();
  const Model model = fit(data, smooth(brief()));
  EXPECT_EQ(cells(ahead(model, data, "100"), "x1"), cells(ahead(model, data, "1e12"), "x1"));
  const Table drift = model.drift({{{"time", {0.2, 100}}, {"x1", {1, 1}}, {"x2", {1, 1}}}});
  EXPECT_GT(std::abs(cells(drift, "x2")[0]), 0.01);
  EXPECT_EQ(cells(drift, "x2")[1], 0);
}

TEST(SnapshotForecast, NamesABlowUp) {
  Table data{{{"time"}, {"x"}}};
  base::Random random(1);
  for (int i = 0; i < 200; ++i) {
    add_row(data, {1. * (i % 2), (i % 2 == 0 ? 1 : 3) * random.normal()});
  }
  Options options = brief(60);
  options.sigma = {0};
  options.drift = DriftFamily::affine;
  const Model model = fit(data, options);
  expect_error(ErrorCode::diverged, "blew up", [&] { return ahead(model, data, "500"); });
}

TEST(SnapshotForecast, SamplePathsHaveTheDriftAndTheNoiseOfTheModel) {
  const Table data = clouds(1000);
  Options options = smooth(brief());
  options.sigma = {0, 2};
  const Model model = fit(data, options);
  const Table paths = model.sample_paths(data, {.times = "0.1,0.1001"});
  const Table drift = model.drift(paths);
  ASSERT_EQ(cells(paths, "id").size(), 2000U);
  double squares = 0;
  for (std::size_t row = 0; row < 2000; row += 2) {
    const auto change = [&](const char* name) {
      return cells(paths, name)[row + 1] - cells(paths, name)[row];
    };
    ASSERT_EQ(change("id"), 0);
    ASSERT_NEAR(change("x1") / 1e-4, cells(drift, "x1")[row], 0.02);
    squares += change("x2") * change("x2");
  }
  EXPECT_NEAR(squares / 1000 / 1e-4, 4, 0.6);
}

TEST(SnapshotForecast, TimesThatDifferByRoundingAreTheSame) {
  Table data = clouds();
  std::ranges::replace(data.columns[0].cells, 0.2, 0.1 + 0.2);
  const Model model = fit(data, brief());
  std::vector<double> seen(cells(data, "x1").begin() + 120, cells(data, "x1").end());
  std::ranges::sort(seen);
  EXPECT_EQ(cells(model.forecast(data, {.times = "0.3", .until = 0.3}).table, "x1"), seen);
  expect_error(ErrorCode::bad_table, "nothing to score",
               [&] { return model.evaluate(data, {.until = 0.3}); });
}

}  // namespace
}  // namespace driftline::snapshot_tests

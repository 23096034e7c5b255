// Model files of each released format must keep giving the forecasts stored beside them.
#include <gtest/gtest.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "driftline/driftline.hpp"
#include "expect_error.hpp"
#include "storage/safetensors.hpp"

namespace driftline {
namespace {

std::string fixture(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(FIXTURES "/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

void expect_stored_forecast(const std::string& model, const std::string& data,
                            const ForecastOptions& options) {
  const Model upgraded = Model::load(fixture(model + ".safetensors"));
  const Table forecast = upgraded.forecast(read_csv(fixture(data)), options).table;
  const std::string saved = upgraded.save();
  EXPECT_NE(saved.find(R"("format_version":"3")"), std::string::npos);
  EXPECT_EQ(to_csv(Model::load(saved).forecast(read_csv(fixture(data)), options).table),
            to_csv(forecast));
  const Table stored = read_csv(fixture(model + ".forecast.csv"));
  ASSERT_EQ(forecast.columns.size(), stored.columns.size());
  for (std::size_t c = 1; c < stored.columns.size(); ++c) {
    EXPECT_EQ(forecast.columns[c].name, stored.columns[c].name);
    ASSERT_EQ(forecast.columns[c].cells.size(), stored.columns[c].cells.size());
    for (std::size_t row = 0; row < stored.columns[c].cells.size(); ++row) {
      EXPECT_NEAR(forecast.columns[c].cells[row], stored.columns[c].cells[row], 1e-4) << model;
    }
  }
}

TEST(Format1, PathModelsGiveTheirForecasts) {
  for (const char* model : {"format1/filter", "format1/published"}) {
    expect_stored_forecast(model, "format1/paths.csv", {"0.5:12.5:3", 4.0});
  }
}

// A snapshot forecast is a random sample, so the fixture holds the moments of the released build's
// forecasts of 100,000 copies of a point.
void expect_stored_moments(const std::string& model) {
  constexpr std::size_t k_copies = 10'000;
  const Model upgraded = Model::load(Model::load(fixture(model + ".safetensors")).save());
  const Table stored = read_csv(fixture(model + ".moments.csv"));
  for (std::size_t row = 0; row < stored.columns[0].cells.size(); ++row) {
    const auto cell = [&](int column) { return stored.columns[column].cells[row]; };
    const Table start{{{"time", std::vector(k_copies, 0.0)},
                       {"x1", std::vector(k_copies, cell(0))},
                       {"x2", std::vector(k_copies, cell(1))}}};
    const Table forecast = upgraded.forecast(start, {.times = std::vector{cell(2)}}).table;
    for (const int k : {0, 1}) {
      const double mean = cell(3 + 2 * k);
      const double deviation = cell(4 + 2 * k);
      double sum = 0, squares = 0;
      for (const double value : forecast.columns[1 + k].cells) {
        sum += value - mean;
        squares += (value - mean) * (value - mean);
      }
      EXPECT_NEAR(sum / k_copies / deviation, 0, 0.04) << model << " row " << row;
      EXPECT_NEAR(std::sqrt(squares / k_copies) / deviation, 1, 0.04) << model << " row " << row;
    }
  }
}

TEST(Format1, SnapshotModelsGiveTheirForecasts) {
  expect_stored_moments("format1/route");
  expect_stored_moments("format1/polynomial");
}

TEST(Checkpoint, OfAnotherReleaseIsNotResumed) {
  Training training(simulate("ou", {.count = 20}), {.steps = 5});
  storage::ModelFile file = storage::read_model_file(training.checkpoint());
  training.resume(storage::write_model_file(file));
  file.metadata.at("release") = "0.0.1";
  expect_error(ErrorCode::bad_model, "another release",
               [&] { training.resume(storage::write_model_file(file)); });
}

TEST(Format2, ARouteAcrossAHugeGapGivesItsForecasts) { expect_stored_moments("format2/route"); }

}  // namespace
}  // namespace driftline

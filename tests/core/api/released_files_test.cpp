// Model files of each released format must keep giving the forecasts stored beside them.
#include <gtest/gtest.h>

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

TEST(Format1, SnapshotModelsGiveTheirForecasts) {
  for (const char* model : {"format1/route", "format1/polynomial"}) {
    expect_stored_forecast(model, "format1/snapshot.csv", {"0.051,0.45"});
  }
}

TEST(Checkpoint, OfAnotherReleaseIsNotResumed) {
  Training training(simulate("ou", {.count = 20}), {.steps = 5});
  storage::ModelFile file = storage::read_model_file(training.checkpoint());
  training.resume(storage::write_model_file(file));
  file.metadata.at("release") = "0.0.1";
  expect_error(ErrorCode::bad_model, "another release",
               [&] { training.resume(storage::write_model_file(file)); });
}

TEST(Format2, ARouteAcrossAHugeGapGivesItsForecasts) {
  expect_stored_forecast("format2/route", "format1/snapshot.csv", {"0.051,0.45,7"});
}

}  // namespace
}  // namespace driftline

// Fits, forecasts and scores on several threads. The thread sanitiser fails the run on any race.
#include <cstdio>
#include <exception>
#include <string_view>
#include <thread>

#include "driftline/driftline.hpp"

int main(int count, char** words) try {
  using namespace driftline;
  constexpr int k_threads = 3;
  const std::string_view kind = count > 1 ? words[1] : "paths";
  if (kind == "folds") {
    const Evaluation scored =
        cross_validate(simulate("paired-bm", {.count = 6}),
                       {.threads = k_threads, .model = ModelType::linear}, {.folds = 2});
    return scored.paths ? 0 : 1;
  }
  const bool paths = kind == "paths";
  const Table data = simulate(paths ? "gbm" : "linear",
                              {.count = 300, .times = "0:0.3:0.1", .threads = k_threads});
  Options options{.threads = k_threads, .steps = 4, .width = 8};
  if (!paths) {
    options.set("method", kind);
    options.drift = DriftFamily::network;
  }
  const Model model = fit(data, options);

  // Threads may share a model.
  std::thread other([&] { static_cast<void>(model.evaluate(data, {.threads = k_threads})); });
  const Forecast forecast = model.forecast(data, {.times = "0.15,0.4", .threads = k_threads});
  other.join();
  return forecast.table.columns.empty() ? 1 : 0;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}

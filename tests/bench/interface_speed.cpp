// Times the C++ interface, in milliseconds.
//   interface_speed simulate                      20,000 pendulums
//   interface_speed read TABLE                    reading the file
//   interface_speed all TABLE TIMES UNTIL OPTIONS every job, as a JSON object
#include <cstdio>

#include "read_table.hpp"
#include "timing.hpp"

namespace {

using namespace driftline;

void time_all(const std::string& file, const Times& times, double until, const char* json) {
  Options options;
  options.set_json(json);
  const char* separator = "{";
  const auto time = [&](const char* job, auto work) {
    std::printf("%s\"%s\": %g", separator, job,
                1e3 * median_seconds([&] { (void)work(); }, 0.1, 3));
    separator = ", ";
  };
  Table table;
  std::optional<Model> model;
  Table forecast;
  std::string bytes;
  time("read", [&] { table = read_table(file); });
  time("fit", [&] { model = fit(table, options); });
  time("forecast", [&] { forecast = model->forecast(table, {times, until}).table; });
  time("write", [&] { return to_csv(forecast); });
  time("evaluate", [&] { return model->evaluate(table); });
  time("save", [&] { bytes = model->save(); });
  time("load", [&] { return Model::load(bytes); });
  if (const ModelInfo info = model->info(); info.reading.kind == Kind::paths) {
    const std::unique_ptr<Tracker> tracker = model->track();
    double now = 0;
    time("track", [&] {
      tracker->observe(now += info.step, {{info.reading.coordinates[0], 0.5}});
      return tracker->forecast(std::vector{now + info.step});
    });
  }
  std::printf("}\n");
}

}  // namespace

int main(int count, char** words) try {
  if (count == 2) {
    std::printf("%g\n", 1e3 * median_seconds([] { (void)simulate("pendulum", {.count = 20000}); }));
  } else if (count == 3) {
    std::printf("%g\n", 1e3 * median_seconds([&] { (void)read_table(words[2]); }));
  } else if (count == 6) {
    time_all(words[2], words[3], std::stod(words[4]), words[5]);
  } else {
    return 2;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

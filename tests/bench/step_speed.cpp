// Prints the median milliseconds of one training step of the published model, on the peers' work:
// 200 paths, 100 Euler steps, output feedback, Adam, and no dropout or signature.
// Usage: step_speed DIMENSION LATENT WIDTH [inputs]
#include <cstdio>
#include <string>

#include "paths/jump_ode/training/learner.hpp"
#include "timing.hpp"

namespace {

using namespace driftline;

// Every path is seen at the last step, so that none can stop early.
table::Dataset random_paths(int dimension) {
  table::Dataset data{.schema = {.coordinates = std::vector<std::string>(dimension)},
                      .starts = {0}};
  base::Random random(0);
  for (int path = 0; path < 200; ++path) {
    for (int step = 0; step <= 100; ++step) {
      if (step % 100 != 0 && random.uniform() >= 0.1) continue;
      data.times.push_back(0.025 * step);
      for (int c = 0; c < dimension; ++c) data.values.push_back(random.normal());
    }
    data.starts.push_back(data.times.size());
  }
  return data;
}

}  // namespace

int main(int count, char** words) try {
  if (count < 4) return 2;
  base::Executor executor(0);
  const table::Dataset data = random_paths(std::stoi(words[1]));
  paths::jump_ode::PathLearner learner(
      data,
      paths::jump_ode::choose_config(data.schema, paths::summarise_paths(data),
                                     {.holdout = 0,
                                      .step = 0.025,
                                      .width = std::stoi(words[3]),
                                      .preset = Preset::paper_pendulum,
                                      .variant = count > 4 ? Variant::n_of : Variant::n_of_is,
                                      .latent = std::stoi(words[2]),
                                      .dropout = 0,
                                      .epochs = 100000}),
      paths::Fold::training_on_all(data), executor);
  int step = 0;
  std::printf("%.2f\n", 1e3 * median_seconds([&] { learner.learn(step++, 1); }, 1.0));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

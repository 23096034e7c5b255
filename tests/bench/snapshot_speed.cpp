// Prints median milliseconds.
//   snapshot_speed weak TABLE [THREADS]  a weak-form iteration, on the work of weak_wgan_torch.py
//   snapshot_speed w1 TABLE              exact W1, costs included, between the first two snapshots
//   snapshot_speed fit TABLE [THREADS]   a default fit
#include <cstdio>
#include <string>

#include "read_table.hpp"
#include "snapshots/data/snapshot.hpp"
#include "timing.hpp"
#include "transport/distances.hpp"

namespace {

using namespace driftline;

// 1,200 fresh paths for each of 5 ascents and a descent, the whole trapezoid sum, and Adam.
double weak_iteration(const Table& table, int threads) {
  Training training(table, {.threads = threads,
                            .steps = 100000,
                            .batch = 1200,
                            .learning_rate = 1e-4,
                            .optimiser = OptimiserKind::adam,
                            .holdout = 0,
                            .step = 0.01,
                            .width = 32,
                            .depth = 1,
                            .method = Method::weak_form,
                            .sigma = {1},
                            .quadrature = 0});
  return median_seconds([&] { training.step(); }, 1.0);
}

double exact_w1(const Table& table) {
  const table::Dataset data = table::arrange(table, {.kind = Kind::snapshots});
  if (data.groups() < 2) throw std::runtime_error("the table needs two snapshots");
  const transport::Sample a = snapshots::snapshot(data, 0);
  const transport::Sample b = snapshots::snapshot(data, 1);
  transport::Distance distance;
  const double seconds = median_seconds([&] { distance = transport::wasserstein(a, b); }, 1.0);
  if (distance.estimated) throw std::runtime_error("the snapshots are too large for an exact W1");
  std::fprintf(stderr, "W1 %.9f\n", distance.value);
  return seconds;
}

}  // namespace

int main(int count, char** words) try {
  if (count < 3) return 2;
  const std::string work = words[1];
  const Table table = read_table(words[2]);
  const int threads = count > 3 ? std::stoi(words[3]) : 0;
  if (work != "weak" && work != "w1" && work != "fit") return 2;
  const double seconds = work == "weak" ? weak_iteration(table, threads)
                         : work == "w1"
                             ? exact_w1(table)
                             : median_seconds([&] { (void)fit(table, {.threads = threads}); });
  std::printf("%.1f\n", 1e3 * seconds);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

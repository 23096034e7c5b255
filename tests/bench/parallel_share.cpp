// Says how well a fit would use 8 cores, on a machine that has fewer. The linker sends the
// executor's calls here, where each task is timed alone and given to the first of 8 free cores.
// Waking threads and sharing caches cost nothing in this, so the result is an upper bound.
// Usage: parallel_share TABLE [OPTION=VALUE]...
// Prints the seconds on one core, the seconds on 8, and the share of the work that used all 8.
#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <utility>

#include "base/executor.hpp"
#include "read_table.hpp"

namespace {

using driftline::base::Executor;

constexpr int k_cores = 8;
double saved_seconds = 0;

template <class Work>
double seconds(Work work) {
  const auto began = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
}

}  // namespace

void real_run(Executor*, int tasks, const Executor::Work& work) asm("__real_" EXECUTOR_RUN);
void timed_run(Executor*, int tasks, const Executor::Work& work) asm("__wrap_" EXECUTOR_RUN);

void timed_run(Executor* executor, int tasks, const Executor::Work& work) {
  static bool busy = false;
  if (tasks <= 1 || std::exchange(busy, true)) return real_run(executor, tasks, work);
  std::array<double, k_cores> loads{};
  real_run(executor, tasks, [&](int task, int worker) {
    const double taken = seconds([&] { work(task, worker); });
    *std::ranges::min_element(loads) += taken;
    saved_seconds += taken;
  });
  saved_seconds -= std::ranges::max(loads);
  busy = false;
}

int main(int count, char** words) try {
  driftline::Options options{.seed = 1, .threads = 1};
  for (const std::string& word : std::vector<std::string>(words + 2, words + count)) {
    options.set(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
  }
  const driftline::Table table = read_table(words[1]);
  const double whole = seconds([&] { static_cast<void>(driftline::fit(table, options)); });
  // This is Amdahl's law, solved for the share.
  const double share = saved_seconds / whole * k_cores / (k_cores - 1);
  std::printf("%g %g %g\n", whole, whole - saved_seconds, share);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

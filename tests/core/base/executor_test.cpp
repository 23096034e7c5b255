#include "base/executor.hpp"

#include <gtest/gtest.h>

namespace driftline::base {
namespace {

TEST(Executor, RunsEachTaskOnceAndPassesOnFailures) {
  Executor executor(4);
  std::vector<int> runs(9);
  for (int round = 0; round < 200; ++round) executor.run(9, [&](int task, int) { ++runs[task]; });
  EXPECT_EQ(runs, std::vector<int>(9, 200));
  EXPECT_THROW(executor.run(3, [](int, int) { throw std::runtime_error("no"); }),
               std::runtime_error);
}

TEST(Executor, LetsATaskRunTasksOfItsOwn) {
  Executor executor(4);
  for (const int outer : {1, 5}) {
    std::vector<int> runs(outer * 7);
    executor.run(outer,
                 [&](int i, int) { executor.run(7, [&](int j, int) { ++runs[i * 7 + j]; }); });
    EXPECT_EQ(runs, std::vector<int>(outer * 7, 1));
  }
}

}  // namespace
}  // namespace driftline::base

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

TEST(TaskBoard, GivesTasksOnlyToTheWorkersThatARunAllows) {
  TaskBoard board;
  std::thread allowed(&TaskBoard::serve, &board, 1, board.shift());
  std::thread spare(&TaskBoard::serve, &board, 2, board.shift());
  for (int round = 0; round < 50; ++round) {
    // Each task waits for the other, so two workers must take one each.
    std::atomic<int> arrived = 0;
    std::atomic<int> workers = 0;
    board.run(2, 2, [&](int, int worker) {
      workers += worker;
      for (++arrived; arrived < 2;) std::this_thread::yield();
    });
    EXPECT_EQ(workers, 1);
  }
  board.dismiss();
  allowed.join();
  spare.join();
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

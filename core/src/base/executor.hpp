#pragma once

#include <atomic>
#include <thread>
#include <vector>

#include "base/task_board.hpp"

namespace driftline::base {

// Runs numbered tasks on the calling thread and on workers. Each call of the public API makes one
// executor and passes it down. Any worker may get any task, so a result must depend on the task
// alone; `worker` only picks scratch memory.
class Executor {
 public:
  using Work = TaskBoard::Work;

  // 0 asks for every core.
  explicit Executor(int count);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  [[nodiscard]] int size() const { return size_; }

  // Returns when all tasks have, and rethrows what one threw. A task may call it too: while the
  // workers are busy with the outer tasks, the inner ones run in turn on that thread, as worker 0.
  void run(int tasks, const Work& work);

 private:
  // Returns a board that this many threads can serve, the caller among them.
  TaskBoard& staffed_board(int threads);

  int size_;
  std::atomic<bool> busy_ = false;
#ifndef __EMSCRIPTEN__
  TaskBoard board_;
  std::vector<std::thread> workers_;  // They start at first need.
#endif
};

#ifdef __EMSCRIPTEN__
// WebAssembly cannot start a thread. Its host lends some, which serve this board for all executors.
struct LentThreads {
  TaskBoard board;
  int most = 1;  // This counts the calling thread too.
};
[[nodiscard]] LentThreads& lent_threads();
#endif

}  // namespace driftline::base

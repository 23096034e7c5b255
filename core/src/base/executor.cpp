#include "base/executor.hpp"

#include <algorithm>

namespace driftline::base {

#ifdef __EMSCRIPTEN__
extern "C" void __wasm_init_tls(void* block);

// With shared memory but without Emscripten's own threads, nothing else sets up the first thread's
// local data, and no exception could be caught.
[[gnu::constructor(101)]] static void start_first_thread() {
  __wasm_init_tls(__builtin_wasm_tls_base());
}

LentThreads& lent_threads() {
  static LentThreads threads;
  return threads;
}

Executor::Executor(int count)
    : size_(count > 0 ? std::min(count, lent_threads().most) : lent_threads().most) {}

Executor::~Executor() = default;

TaskBoard& Executor::staffed_board(int /*threads*/) { return lent_threads().board; }
#else
Executor::Executor(int count)
    : size_(count > 0 ? count
                      : std::max(1, static_cast<int>(std::thread::hardware_concurrency()))) {}

Executor::~Executor() {
  board_.dismiss();
  for (std::thread& worker : workers_) worker.join();
}

TaskBoard& Executor::staffed_board(int threads) {
  for (int next = static_cast<int>(workers_.size()) + 1; next < threads; ++next) {
    workers_.emplace_back(&TaskBoard::serve, &board_, next, board_.shift());
  }
  return board_;
}
#endif

void Executor::run(int tasks, const Work& work) {
  if (tasks <= 1 || size_ == 1 || busy_.exchange(true)) return run_alone(tasks, work);
  try {
    staffed_board(std::min(size_, tasks)).run(tasks, size_, work);
  } catch (...) {
    busy_ = false;
    throw;
  }
  busy_ = false;
}

}  // namespace driftline::base

#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace driftline::base {

// Runs numbered tasks on the calling thread and on workers, which start at first need. Each call of
// the public API makes one executor and passes it down. Any worker may get any task, so a result
// must depend on the task alone; `worker` only picks scratch memory.
class Executor {
 public:
  using Work = std::function<void(int task, int worker)>;

  // 0 asks for every core. WebAssembly always has one.
  explicit Executor(int count);
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  ~Executor();

  [[nodiscard]] int size() const { return size_; }

  // Returns when all tasks have, and rethrows what one threw. A task may call it too: while the
  // workers are busy with the outer tasks, the inner ones run in turn on that thread, as worker 0.
  void run(int tasks, const Work& work);

 private:
  void serve(int worker);
  void drain(int worker);

  int size_;
  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable posted_;
  std::condition_variable finished_;
  const Work* work_ = nullptr;
  int tasks_ = 0;
  std::atomic<int> unclaimed_ = 0;
  std::atomic<int> unfinished_ = 0;
  std::atomic<bool> busy_ = false;
  std::atomic<bool> closing_ = false;
  std::exception_ptr failure_;
};

}  // namespace driftline::base

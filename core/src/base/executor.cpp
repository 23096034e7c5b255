#include "base/executor.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace driftline::base {
namespace {

// Decaying gradients and moments turn denormal, which some processors handle 100 times slower.
class DenormalsAsZero {
#ifdef __x86_64__
 public:
  DenormalsAsZero() { _mm_setcsr(saved_ | 0x8040U); }
  DenormalsAsZero(const DenormalsAsZero&) = delete;
  DenormalsAsZero& operator=(const DenormalsAsZero&) = delete;
  ~DenormalsAsZero() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

// Waking a sleeping thread takes longer than the gaps within a training step, so look first.
template <class Ready>
void await(std::mutex& mutex, std::condition_variable& signal, Ready ready) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  while (!ready()) {
    if (std::chrono::steady_clock::now() > until) {
      std::unique_lock lock(mutex);
      signal.wait(lock, ready);
      return;
    }
    std::this_thread::yield();
  }
}

int usable_threads([[maybe_unused]] int asked) {
#ifdef __EMSCRIPTEN__
  return 1;
#else
  return asked > 0 ? asked : std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
#endif
}

}  // namespace

Executor::Executor(int count) : size_(usable_threads(count)) {}

Executor::~Executor() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  posted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Executor::run(int tasks, const Work& work) {
  if (tasks <= 1 || size_ == 1 || busy_.exchange(true)) {
    [[maybe_unused]] const DenormalsAsZero flush;
    for (int task = 0; task < tasks; ++task) work(task, 0);
    return;
  }
  for (int next = static_cast<int>(workers_.size()) + 1; next < std::min(size_, tasks); ++next) {
    workers_.emplace_back([this, next] { serve(next); });
  }
  work_ = &work;
  tasks_ = tasks;
  unfinished_ = tasks;
  {
    const std::lock_guard lock(mutex_);
    unclaimed_ = tasks;
  }
  posted_.notify_all();
  drain(0);
  await(mutex_, finished_, [this] { return unfinished_ == 0; });
  const std::exception_ptr failure = std::exchange(failure_, nullptr);
  busy_ = false;
  if (failure) std::rethrow_exception(failure);
}

void Executor::serve(int worker) {
  while (!closing_) {
    await(mutex_, posted_, [this] { return unclaimed_ > 0 || closing_; });
    drain(worker);
  }
}

void Executor::drain(int worker) {
  [[maybe_unused]] const DenormalsAsZero flush;
  for (int left = unclaimed_; left > 0; left = unclaimed_) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
    try {
      (*work_)(tasks_ - left, worker);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      failure_ = std::current_exception();
    }
    if (--unfinished_ == 0 && worker != 0) {
      const std::lock_guard lock(mutex_);
      finished_.notify_one();
    }
  }
}

}  // namespace driftline::base

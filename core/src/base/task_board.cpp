#include "base/task_board.hpp"

#include <thread>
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

// Waking a sleeping thread takes longer than the gaps within a training step, so a thread first
// looks for about a third of a millisecond.
#ifdef __EMSCRIPTEN__
constexpr int k_looks = 500'000;
void give_way() {}
void sleep_while(std::atomic<int>& word, int value) {
  __builtin_wasm_memory_atomic_wait32(reinterpret_cast<int*>(&word), value, -1);
}
void wake(std::atomic<int>& word) {
  __builtin_wasm_memory_atomic_notify(reinterpret_cast<int*>(&word), UINT32_MAX);
}
#else
constexpr int k_looks = 1000;
void give_way() { std::this_thread::yield(); }
void sleep_while(std::atomic<int>& word, int value) { word.wait(value); }
void wake(std::atomic<int>& word) { word.notify_all(); }
#endif

void await_change(std::atomic<int>& word, int value, bool may_sleep) {
  for (int look = 0; look < k_looks; ++look) {
    if (word != value) return;
    give_way();
  }
  if (may_sleep) sleep_while(word, value);
}

}  // namespace

void TaskBoard::run(int tasks, int workers, const Work& work) {
  work_ = &work;
  tasks_ = tasks;
  unfinished_ = tasks;
  offer_ = {tasks, workers};
  ++news_;
  wake(news_);
  drain(0);
  for (int left = unfinished_; left > 0; left = unfinished_) {
    await_change(unfinished_, left, poster_may_sleep);
  }
  if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void TaskBoard::serve(int worker, int shift) {
  for (int seen = news_; shift_ == shift; seen = news_) {
    drain(worker);
    await_change(news_, seen, true);
  }
}

void TaskBoard::dismiss() {
  ++shift_;
  ++news_;
  wake(news_);
}

void TaskBoard::abandon_task(std::exception_ptr failure) {
  if (!failed_.exchange(true)) failure_ = std::move(failure);
  end_task();
}

void TaskBoard::drain(int worker) {
  [[maybe_unused]] const DenormalsAsZero flush;
  for (Offer offer = offer_; offer.unclaimed > 0 && worker < offer.workers; offer = offer_) {
    if (!offer_.compare_exchange_weak(offer, {offer.unclaimed - 1, offer.workers})) continue;
    try {
      (*work_)(tasks_ - offer.unclaimed, worker);
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
    end_task();
  }
}

void TaskBoard::end_task() {
  if (--unfinished_ == 0) wake(unfinished_);
}

void run_alone(int tasks, const TaskBoard::Work& work) {
  [[maybe_unused]] const DenormalsAsZero flush;
  for (int task = 0; task < tasks; ++task) work(task, 0);
}

}  // namespace driftline::base

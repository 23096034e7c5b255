#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>

namespace driftline::base {

// One thread posts numbered tasks here, and shares them with whichever workers are serving. Workers
// may come and go at any time. It takes no lock, since WebAssembly's C library has none here.
class TaskBoard {
 public:
  using Work = std::function<void(int task, int worker)>;

  // Works as worker 0, beside the others below `workers`, until all tasks are done. Then it
  // rethrows what one of them threw.
  void run(int tasks, int workers, const Work& work);

  // Takes tasks until the shift is dismissed.
  void serve(int worker, int shift);
  [[nodiscard]] int shift() const { return shift_; }
  void dismiss();

  // Ends the task of a worker that has crashed in it.
  void abandon_task(std::exception_ptr failure);

  bool poster_may_sleep = true;  // A page's own thread may not.

 private:
  // One word holds both, so that a late worker cannot take a task that is not meant for it.
  struct alignas(std::uint64_t) Offer {
    int unclaimed = 0;
    int workers = 0;
  };

  void drain(int worker);
  void end_task();

  const Work* work_ = nullptr;
  int tasks_ = 0;
  std::atomic<Offer> offer_;
  std::atomic<int> unfinished_ = 0;
  std::atomic<int> news_ = 0;  // Workers sleep until this changes.
  std::atomic<int> shift_ = 0;
  std::atomic<bool> failed_ = false;
  std::exception_ptr failure_;
};

// Runs the tasks in turn on this thread, with the arithmetic that they have on a board.
void run_alone(int tasks, const TaskBoard::Work& work);

}  // namespace driftline::base

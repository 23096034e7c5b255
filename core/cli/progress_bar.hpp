#pragma once

#include <chrono>

#include "driftline/reports.hpp"

namespace driftline::cli {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// On a terminal, one line of standard error that is redrawn and in the end erased. Elsewhere, as in
// a log, a plain line now and then.
class ProgressBar {
 public:
  explicit ProgressBar(int first_step = 0);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void show(const Progress& progress);

 private:
  bool on_terminal_;
  int first_step_;
  Stopwatch since_start_;
  Stopwatch since_shown_;
};

}  // namespace driftline::cli

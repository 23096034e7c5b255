#pragma once

#include "base/random.hpp"
#include "paths/folds.hpp"
#include "paths/jump_ode/rollout/schedule.hpp"
#include "paths/jump_ode/training/config.hpp"

namespace driftline::paths::jump_ode {

inline constexpr std::size_t k_most_window_rows = 2000;

// The training table, split, from which windows are drawn: a path or a window of one, with some
// observations used as inputs and all of them forecast.
class WindowSampler {
 public:
  WindowSampler(const table::Dataset& data, const TrainingConfig& config, const Fold& fold,
                const JumpOde& model);

  [[nodiscard]] const ScaledRows& rows() const { return rows_; }

  // How many different windows make an epoch.
  [[nodiscard]] std::size_t count() const { return training_.size(); }

  // `progress` runs from 0 to 1 over the training.
  void write(Schedule& schedule, std::size_t index, double progress, base::Random& random) const;

  // The same ones every time. A batch replaces what the schedule held.
  [[nodiscard]] int held_out_batches() const;
  void write_held_out(Schedule& schedule, int batch) const;

  // About how many independent paths those are worth. Neighbouring windows share their errors.
  [[nodiscard]] double held_out_worth() const {
    return std::max(1.0, static_cast<double>(held_out_.size()) / (config_.windowed ? 6 : 1));
  }

 private:
  // An window starts at row `first`, and may go on up to row `end`.
  struct Opening {
    std::uint32_t first;
    std::uint32_t end;
  };

  // In steps from the window's start.
  struct Plan {
    double keep = 1;  // the chance that an observation up to the cut is an input
    double cut = 0;
    double blind = 0;           // after the cut, the least time from one input to the next
    bool random_blind = false;  // that time is exponential, with this mean
    double length = 0;
    bool hide_first = false;
    std::size_t unseen_rows = 0;  // the window leaves out this many at its start
  };

  [[nodiscard]] double steps_between(std::size_t from_row, std::size_t to_row) const {
    return (times_[to_row] - times_[from_row]) / timing_.step;
  }
  void add_openings(std::vector<Opening>& to, std::size_t first, std::size_t end) const;
  [[nodiscard]] Plan mixed_plan(Opening opening, double progress, base::Random& random) const;
  [[nodiscard]] Plan plain_plan(Skipping skipping, double progress) const;
  void write(Schedule& schedule, Opening opening, const Plan& plan, base::Random& random) const;

  const TrainingConfig& config_;
  const Timing& timing_;
  ScaledRows rows_;
  std::vector<double> times_;
  std::vector<Opening> training_;
  std::vector<Opening> held_out_;
  int held_out_count_ = 0;
};

}  // namespace driftline::paths::jump_ode

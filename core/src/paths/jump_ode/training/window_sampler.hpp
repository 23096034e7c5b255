#pragma once

#include "base/random.hpp"
#include "paths/folds.hpp"
#include "paths/jump_ode/rollout/schedule.hpp"
#include "paths/jump_ode/training/config.hpp"

namespace driftline::paths::jump_ode {

inline constexpr std::size_t k_most_window_rows = 2000;

// Draws the windows that train and validate. A window is a path or a stretch of one, with some
// observations used as inputs and all of them forecast.
class WindowSampler {
 public:
  WindowSampler(const table::Dataset& data, const TrainingConfig& config, const Fold& fold,
                const JumpOde& model);

  [[nodiscard]] const ScaledRows& rows() const { return rows_; }

  // An epoch has this many different windows.
  [[nodiscard]] std::size_t count() const { return training_.size(); }

  // `progress` runs from 0 to 1 over the training.
  void write(Schedule& schedule, std::size_t index, double progress, base::Random& random) const;

  // The held-out windows are the same every time. A batch replaces what the schedule held.
  [[nodiscard]] int held_out_batches() const;
  void write_held_out(Schedule& schedule, int batch) const;

  // Those are worth about this many independent paths. Neighbouring windows share their errors.
  [[nodiscard]] double held_out_worth() const {
    return std::max(1.0, static_cast<double>(held_out_.size()) / (config_.windowed ? 6 : 1));
  }

 private:
  // A window starts at row `first`, and may go on up to row `end`.
  struct Opening {
    std::uint32_t first;
    std::uint32_t end;
  };

  // A plan's times are in solver steps from the window's start.
  struct Plan {
    double keep = 1;  // This is the chance that an observation up to the cut is an input.
    double cut = 0;
    double blind = 0;           // After the cut, inputs are at least this far apart.
    bool random_blind = false;  // That time is exponential, with `blind` as its mean.
    double length = 0;
    bool hide_first = false;
    std::size_t unseen_rows = 0;  // The window leaves out this many at its start.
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

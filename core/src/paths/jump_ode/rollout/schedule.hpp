#pragma once

#include <optional>

#include "paths/jump_ode/model/path_state.hpp"
#include "paths/jump_ode/rollout/scaled_rows.hpp"

namespace driftline::paths::jump_ode {

// A schedule lists the time points of some paths. Rows and requests are added in order of time.
class Schedule {
 public:
  struct Use {
    bool input = false;     // The row's measurements are shown to the model.
    bool reported = false;  // The forecast of them is wanted.
  };

  Schedule(const JumpOde& model, const ScaledRows& rows) : model_(model), rows_(rows) {}

  void clear();

  // Begins a path. Its clock starts from `origin`, or else as `Timing::origin` has it.
  void begin(std::optional<double> origin = {});

  // Goes on with a path that an earlier schedule has started.
  void resume(double origin);

  // A row's events follow its measurements, and any forecast at its time.
  void add_measurements(double time, std::size_t row, Use use);
  void add_events(double time, std::size_t row);
  void add_row(double time, std::size_t row, Use use) {
    add_measurements(time, row, use);
    add_events(time, row);
  }

  void request(double time);

  // Whether the path has had a record that the model can start from.
  [[nodiscard]] bool started() const { return started_; }
  [[nodiscard]] double origin() const { return origin_.value_or(0); }

  [[nodiscard]] int paths() const { return static_cast<int>(paths_.size()); }
  [[nodiscard]] const std::vector<TimePoint>& points() const { return points_; }

  // These reported time points come before the path's start, so the networks can say nothing there.
  [[nodiscard]] std::span<const TimePoint> early(int path) const;
  [[nodiscard]] std::span<const TimePoint> points(int path) const;

  // Gives each path's time points to a path of its own, restarted, and returns those paths.
  std::span<PathState> assign(std::vector<PathState>& paths) const;

 private:
  struct Path {
    std::size_t first;
    std::size_t early;
  };

  void push(double time, TimePoint point);

  const JumpOde& model_;
  const ScaledRows& rows_;
  std::vector<TimePoint> points_;
  std::vector<Path> paths_;
  std::optional<double> origin_;
  bool started_ = false;
};

}  // namespace driftline::paths::jump_ode

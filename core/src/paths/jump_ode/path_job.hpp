#pragma once

#include <functional>
#include <optional>

#include "base/executor.hpp"
#include "paths/jump_ode/caveats.hpp"
#include "paths/jump_ode/rollout/pieces.hpp"
#include "paths/jump_ode/rollout/predictor.hpp"

namespace driftline::paths {

// One table's paths, taken through the model a few at a time on all threads.
class PathJob {
 public:
  // A fixed number of tasks, so that sums do not depend on the thread count.
  static constexpr int k_most_tasks = 32;

  struct Answer {
    int task;  // one task's answers come one after another, and each path's in order of time
    std::size_t path;
    std::size_t request;  // the place of its time
    double lead;
    std::span<const scoring::Estimate> estimates;
  };

  PathJob(const JumpOde& model, const table::Dataset& data, std::optional<double> until,
          base::Executor& executor);

  // Forecasts every path at each of these sorted times.
  void forecast(const std::vector<double>& times,
                const std::function<void(const Answer&)>& receive);

  // Scores each hidden measurement or, with none hidden, each but a path's first.
  [[nodiscard]] scoring::PathScorer score();

  // Of all the forecasts so far.
  void tell_caveats(std::vector<std::string>& notes) const;

 private:
  using Work = std::function<void(int task, std::span<const Piece>, Schedule&, Predictor&)>;

  struct Request {
    std::size_t place;
    std::span<const double> measured;  // the visible row at that very time, if there is one
  };

  // Gives `work` each batch of these pieces, with an empty schedule.
  void run(std::span<const Piece> pieces, const Work& work) const;

  [[nodiscard]] std::span<const double> times_in(const Piece& piece,
                                                 std::span<const double> times) const;
  void begin(Schedule& schedule, const Piece& piece) const;
  void write_requests(Schedule& schedule, const Piece& piece, const std::vector<double>& times,
                      std::vector<Request>& requests) const;
  void write_measurements(Schedule& schedule, const Piece& piece) const;
  [[nodiscard]] bool visible(double time) const;

  const JumpOde& model_;
  const table::Dataset& data_;
  ScaledRows rows_;
  std::optional<double> until_;
  base::Executor& executor_;
  std::vector<Piece> pieces_;
  std::vector<Caveats> caveats_;  // of each task
};

}  // namespace driftline::paths

#pragma once

#include <functional>

#include "paths/jump_ode/rollout/rollout.hpp"
#include "paths/jump_ode/rollout/schedule.hpp"
#include "scoring/path_scorer.hpp"

namespace driftline::paths {

// One thread's workspace for turning schedules into forecasts in the data's units.
class Predictor {
 public:
  // Called for each reported time point, path by path and in order of time. The lead time is in
  // steps, and negative before a path's start, where the forecast is the training population's.
  using Receive = std::function<void(int path, const TimePoint& point, double lead)>;

  explicit Predictor(const JumpOde& model);

  void predict(const Schedule& schedule, const Receive& receive);

  // For a schedule of one path, from where this path stands.
  void predict(const Schedule& schedule, const PathState& from, const Receive& receive);

  // Takes the path itself through a schedule of one path.
  void follow(const Schedule& schedule, PathState& path);

  // While a time point is being received. Where the path is `measured` at this very time, the
  // filter gives those values back: they are known.
  [[nodiscard]] std::span<const scoring::Estimate> estimates(std::span<const double> measured);

  // While a time point is being received: scores its estimates against its measurements.
  void score(const TimePoint& point, double lead, scoring::PathScorer& scorer) const;

 private:
  void run(const Schedule& schedule, std::span<PathState> paths, const PathState* from,
           const Receive& receive);
  void estimate(int visit);
  void estimate_from_population();
  void finish(int coordinate, double mean, double lower, double upper);

  const JumpOde& model_;
  Rollout rollout_;
  std::vector<PathState> paths_;
  std::vector<int> visit_of_point_;
  std::vector<double> last_;
  training::Rounding rounded_;
  std::vector<scoring::Estimate> estimates_;
};

}  // namespace driftline::paths

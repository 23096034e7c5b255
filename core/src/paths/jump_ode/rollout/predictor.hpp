#pragma once

#include "paths/jump_ode/rollout/rollout.hpp"
#include "paths/jump_ode/rollout/schedule.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths::jump_ode {

// One thread's workspace for turning schedules into predictions in the data's units.
class Predictor {
 public:
  // A target says where a requested time's answer goes, and how new the covariates and events are
  // there.
  struct Target {
    std::size_t row;
    float novelty;
  };

  explicit Predictor(const JumpOde& model) : model_(model), rollout_(model) {}

  // There is a target for each request, in the order in which the schedule got them.
  void predict(const Schedule& schedule, std::span<const Target> targets, Predictions& out,
               Caveats& caveats);

  // Does the same for a schedule of one path, from where this state stands.
  void predict(const Schedule& schedule, const PathState& from, std::span<const Target> targets,
               Predictions& out);

  // Takes the state itself through a schedule of one path.
  void follow(const Schedule& schedule, PathState& path);

 private:
  void run(const Schedule& schedule, std::span<PathState> paths, std::span<const Target> targets,
           Predictions& out, Caveats& caveats);
  void write_visit(int visit, const Target& target, Predictions& out, Caveats& caveats) const;
  void write_population(const Target& target, Predictions& out) const;

  const JumpOde& model_;
  Rollout rollout_;
  std::vector<PathState> paths_;
  std::vector<int> visit_of_point_;
};

}  // namespace driftline::paths::jump_ode

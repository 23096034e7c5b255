#include "paths/jump_ode/rollout/predictor.hpp"

#include "paths/skewed_quantiles.hpp"

namespace driftline::paths::jump_ode {

void Predictor::predict(const Schedule& schedule, std::span<const Target> targets, Predictions& out,
                        Caveats& caveats) {
  run(schedule, schedule.assign(paths_), targets, out, caveats);
}

void Predictor::predict(const Schedule& schedule, const PathState& from,
                        std::span<const Target> targets, Predictions& out) {
  paths_.assign(1, from);
  paths_.front().points = schedule.points(0);
  run(schedule, paths_, targets, out, out.caveats);
}

void Predictor::follow(const Schedule& schedule, PathState& path) {
  path.points = schedule.points(0);
  rollout_.forward({&path, 1});
}

void Predictor::run(const Schedule& schedule, std::span<PathState> paths,
                    std::span<const Target> targets, Predictions& out, Caveats& caveats) {
  rollout_.forward(paths);
  const TimePoint* const first_point = schedule.points().data();
  const std::vector<Visit>& visits = rollout_.visits();
  visit_of_point_.resize(schedule.points().size());
  for (std::size_t i = 0; i < visits.size(); ++i) {
    visit_of_point_[visits[i].point - first_point] = static_cast<int>(i);
  }

  auto target = targets.begin();
  for (int path = 0; path < schedule.paths(); ++path) {
    for (std::size_t i = 0; i < schedule.early(path).size(); ++i) write_population(*target++, out);
    for (const TimePoint& point : schedule.points(path)) {
      if (point.reported) {
        write_visit(visit_of_point_[&point - first_point], *target++, out, caveats);
      }
    }
  }
}

void Predictor::write_visit(int index, const Target& target, Predictions& out,
                            Caveats& caveats) const {
  const Visit& visit = rollout_.visits()[index];
  const float* forecast = rollout_.before[index];
  const float* band = rollout_.band(visit);
  for (std::size_t c = 0; c < out.coordinates; ++c) {
    const double scale = model_.scaling.scale[c];
    write_skewed_quantiles(model_.scaling.undo(c, forecast[c]),
                           scale * model_.band_factors[2 * c] * band[2 * c],
                           scale * model_.band_factors[2 * c + 1] * band[2 * c + 1], out.scores,
                           out.at(target.row, c));
  }
  const Timing& timing = model_.timing;
  const double past = std::max(visit.lead / timing.horizon_steps,
                               timing.span > 0 ? visit.point->time / timing.span : 0) -
                      1.01;
  caveats.beyond |= past > 0;
  out.novelty[target.row] = std::max(target.novelty, static_cast<float>(past));
}

// Before a path has a record to start from, the networks can say nothing of it.
void Predictor::write_population(const Target& target, Predictions& out) const {
  const Population& seen = model_.population;
  for (std::size_t c = 0; c < out.coordinates; ++c) {
    const double scale = model_.scaling.scale[c];
    write_skewed_quantiles(
        model_.scaling.undo(c, seen.mean[c]), scale * std::max(seen.mean[c] - seen.lower[c], 0.0),
        scale * std::max(seen.upper[c] - seen.mean[c], 0.0), out.scores, out.at(target.row, c));
  }
  out.novelty[target.row] = 1e6;
}

}  // namespace driftline::paths::jump_ode

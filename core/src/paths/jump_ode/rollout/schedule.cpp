#include "paths/jump_ode/rollout/schedule.hpp"

namespace driftline::paths::jump_ode {

void Schedule::clear() {
  points_.clear();
  paths_.clear();
}

void Schedule::begin(std::optional<double> origin) {
  paths_.push_back({points_.size(), 0});
  origin_ = origin;
  started_ = false;
}

void Schedule::resume(double origin) {
  begin(origin);
  started_ = true;
}

void Schedule::push(double time, TimePoint point) {
  constexpr double k_latest = 1e15;  // Up to here, whole steps are still exact.
  if (started_) {
    point.time = snapped(std::clamp((time - *origin_) / model_.timing.step, -k_latest, k_latest));
  } else {
    ++paths_.back().early;
  }
  points_.push_back(point);
}

void Schedule::add_measurements(double time, std::size_t row, Use use) {
  const Content& content = rows_.content(row);
  TimePoint point{.row = rows_.coordinates(row),
                  .context = rows_.context(row),
                  .reported = use.reported && content.measured,
                  .input = use.input && content.measured,
                  .covariates = content.new_covariates};
  if (started_) {
    if (point.reported || point.interrupts()) push(time, point);
    return;
  }
  if (point.reported) push(time, {.row = point.row, .reported = true});
  if (!point.input && !(model_.timing.blank_starts && (content.new_covariates || content.events))) {
    return;
  }
  started_ = true;
  if (!origin_) origin_ = model_.timing.origin(time);
  push(time, {.row = point.input ? point.row : rows_.unmeasured(),
              .context = point.context,
              .input = true,
              .covariates = true});
}

void Schedule::add_events(double time, std::size_t row) {
  if (!started_ || !rows_.content(row).events) return;
  push(time, {.context = rows_.context(row), .event = true});
}

void Schedule::request(double time) { push(time, {.reported = true}); }

std::span<const TimePoint> Schedule::early(int path) const {
  return std::span(points_).subspan(paths_[path].first, paths_[path].early);
}

std::span<const TimePoint> Schedule::points(int path) const {
  const std::size_t end = path + 1 < paths() ? paths_[path + 1].first : points_.size();
  return std::span(points_).first(end).subspan(paths_[path].first + paths_[path].early);
}

std::span<PathState> Schedule::assign(std::vector<PathState>& states) const {
  while (states.size() < paths_.size()) states.emplace_back(model_.shape);
  for (int path = 0; path < paths(); ++path) {
    states[path].restart();
    states[path].points = points(path);
  }
  return std::span(states).first(paths_.size());
}

}  // namespace driftline::paths::jump_ode

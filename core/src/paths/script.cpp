#include "paths/script.hpp"

namespace driftline {

void Script::clear() {
  stops_.clear();
  paths_.clear();
}

void Script::begin(std::optional<double> origin) {
  paths_.push_back({stops_.size(), 0});
  origin_ = origin;
  started_ = false;
}

void Script::resume(double origin) {
  begin(origin);
  started_ = true;
}

void Script::push(double time, Stop stop) {
  constexpr double k_latest = 1e15;  // whole steps are still exact
  if (started_) {
    stop.time = snapped(std::clamp((time - *origin_) / model_.timing.step, -k_latest, k_latest));
  } else {
    ++paths_.back().early;
  }
  stops_.push_back(stop);
}

void Script::add_measurements(double time, std::size_t row, Use use) {
  const Content& content = rows_.content(row);
  Stop stop{.row = rows_.coordinates(row),
            .context = rows_.context(row),
            .reported = use.reported && content.measured,
            .input = use.input && content.measured,
            .covariates = content.new_covariates};
  if (started_) {
    if (stop.reported || stop.interrupts()) push(time, stop);
    return;
  }
  if (stop.reported) push(time, {.row = stop.row, .reported = true});
  if (!stop.input && !(model_.timing.blank_starts && (content.new_covariates || content.events))) {
    return;
  }
  started_ = true;
  if (!origin_) origin_ = model_.timing.origin(time);
  push(time, {.row = stop.input ? stop.row : rows_.unmeasured(),
              .context = stop.context,
              .input = true,
              .covariates = true});
}

void Script::add_events(double time, std::size_t row) {
  if (!started_ || !rows_.content(row).events) return;
  push(time, {.context = rows_.context(row), .event = true});
}

void Script::request(double time) { push(time, {.reported = true}); }

std::span<const Stop> Script::early(int path) const {
  return std::span(stops_).subspan(paths_[path].first, paths_[path].early);
}

std::span<const Stop> Script::stops(int path) const {
  const std::size_t end = path + 1 < paths() ? paths_[path + 1].first : stops_.size();
  return std::span(stops_).first(end).subspan(paths_[path].first + paths_[path].early);
}

std::span<Lane> Script::cast(std::vector<Lane>& lanes) const {
  while (lanes.size() < paths_.size()) lanes.emplace_back(model_.shape);
  for (int path = 0; path < paths(); ++path) {
    lanes[path].restart();
    lanes[path].stops = stops(path);
  }
  return std::span(lanes).first(paths_.size());
}

}  // namespace driftline

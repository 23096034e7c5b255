#include "paths/jump_ode/rollout/predictor.hpp"

#include "driftline/error.hpp"

namespace driftline::paths {

Predictor::Predictor(const JumpOde& model)
    : model_(model),
      rollout_(model),
      rounded_(model.scaling),
      estimates_(model.shape.coordinates) {}

void Predictor::predict(const Schedule& schedule, const Receive& receive) {
  run(schedule, schedule.assign(paths_), nullptr, receive);
}

void Predictor::predict(const Schedule& schedule, const PathState& from, const Receive& receive) {
  paths_.assign(1, from);
  paths_.front().points = schedule.points(0);
  run(schedule, paths_, &from, receive);
}

void Predictor::follow(const Schedule& schedule, PathState& path) {
  path.points = schedule.points(0);
  rollout_.forward({&path, 1});
}

std::span<const scoring::Estimate> Predictor::estimates(std::span<const double> measured) {
  if (measured.empty() || model_.shape.published()) return estimates_;
  for (std::size_t c = 0; c < estimates_.size(); ++c) {
    scoring::Estimate& estimate = estimates_[c];
    if (!std::isnan(measured[c])) estimate.mean = estimate.lower = estimate.upper = measured[c];
  }
  return estimates_;
}

void Predictor::score(const TimePoint& point, double lead, scoring::PathScorer& scorer) const {
  for (std::size_t c = 0; c < estimates_.size(); ++c) {
    if (std::isnan(point.row[c])) continue;
    scorer.add(c, lead, model_.scaling.undo(c, point.row[c]), estimates_[c]);
  }
}

void Predictor::run(const Schedule& schedule, std::span<PathState> paths, const PathState* from,
                    const Receive& receive) {
  rollout_.forward(paths);
  const TimePoint* const first_point = schedule.points().data();
  const std::vector<Visit>& visits = rollout_.visits();
  visit_of_point_.resize(schedule.points().size());
  for (std::size_t i = 0; i < visits.size(); ++i) {
    visit_of_point_[visits[i].point - first_point] = static_cast<int>(i);
  }

  const int d = model_.shape.coordinates;
  for (int path = 0; path < schedule.paths(); ++path) {
    last_ = model_.population.mean;
    for (int c = 0; from != nullptr && c < d; ++c) {
      if (from->has_seen(c)) last_[c] = from->last[c];
    }
    for (const TimePoint& point : schedule.early(path)) {
      estimate_from_population();
      receive(path, point, -1);
    }
    for (const TimePoint& point : schedule.points(path)) {
      if (point.reported) {
        const int visit = visit_of_point_[&point - first_point];
        estimate(visit);
        receive(path, point, std::max(visits[visit].lead, 0.F));
      }
      for (int c = 0; point.input && c < d; ++c) {
        if (!std::isnan(point.row[c])) last_[c] = point.row[c];
      }
    }
  }
}

void Predictor::estimate(int visit) {
  const float* forecast = rollout_.before[visit];
  const float* band = rollout_.band(rollout_.visits()[visit]);
  const Population& population = model_.population;
  for (int c = 0; c < model_.shape.coordinates; ++c) {
    if (population.least[c] == population.most[c]) {
      finish(c, last_[c], last_[c], last_[c]);
    } else {
      finish(c, forecast[c], forecast[c] - model_.band_factors[2 * c] * band[2 * c],
             forecast[c] + model_.band_factors[2 * c + 1] * band[2 * c + 1]);
    }
  }
}

void Predictor::estimate_from_population() {
  const Population& population = model_.population;
  for (int c = 0; c < model_.shape.coordinates; ++c) {
    const double mean = population.mean[c];
    finish(c, mean, std::min(mean, population.lower[c]), std::max(mean, population.upper[c]));
  }
}

void Predictor::finish(int c, double mean, double lower, double upper) {
  const auto unscaled = [&](double scaled) {
    const double value = model_.scaling.undo(c, scaled);
    if (!std::isfinite(value)) {
      throw Error(ErrorCode::diverged,
                  "a forecast is not finite: the data lie too far outside those trained on");
    }
    return value;
  };
  const double last = unscaled(last_[c]);
  // A path that has itself gone negative shows that the column can.
  const bool floored = model_.population.floor[c] > 0 && last > -1e-6 * model_.scaling.scale[c];
  const auto written = [&](double scaled) {
    const double value = unscaled(scaled);
    return floored && value <= 0 ? 0.0 : rounded_(c, value);
  };
  estimates_[c] = {written(mean), written(lower), written(upper), last,
                   unscaled(model_.population.mean[c])};
}

}  // namespace driftline::paths

#include "paths/predictor.hpp"

#include "driftline/error.hpp"

namespace driftline {

Predictor::Predictor(const JumpOde& model)
    : model_(model),
      rollout_(model),
      rounded_(model.scaling),
      estimates_(model.shape.coordinates) {}

void Predictor::predict(const Script& script, const Receive& receive) {
  run(script, script.cast(lanes_), nullptr, receive);
}

void Predictor::predict(const Script& script, const Lane& from, const Receive& receive) {
  lanes_.assign(1, from);
  lanes_.front().stops = script.stops(0);
  run(script, lanes_, &from, receive);
}

void Predictor::follow(const Script& script, Lane& lane) {
  lane.stops = script.stops(0);
  rollout_.forward({&lane, 1});
}

std::span<const Estimate> Predictor::estimates(std::span<const double> measured) {
  if (measured.empty() || model_.shape.published()) return estimates_;
  for (std::size_t c = 0; c < estimates_.size(); ++c) {
    Estimate& estimate = estimates_[c];
    if (!std::isnan(measured[c])) estimate.mean = estimate.lower = estimate.upper = measured[c];
  }
  return estimates_;
}

void Predictor::score(const Stop& stop, double lead, PathScorer& scorer) const {
  for (std::size_t c = 0; c < estimates_.size(); ++c) {
    if (std::isnan(stop.row[c])) continue;
    scorer.add(c, lead, model_.scaling.undo(c, stop.row[c]), estimates_[c]);
  }
}

void Predictor::run(const Script& script, std::span<Lane> lanes, const Lane* from,
                    const Receive& receive) {
  rollout_.forward(lanes);
  const Stop* const first_stop = script.stops().data();
  const std::vector<Visit>& visits = rollout_.visits();
  visit_of_stop_.resize(script.stops().size());
  for (std::size_t i = 0; i < visits.size(); ++i) {
    visit_of_stop_[visits[i].stop - first_stop] = static_cast<int>(i);
  }

  const int d = model_.shape.coordinates;
  for (int path = 0; path < script.paths(); ++path) {
    last_ = model_.population.mean;
    for (int c = 0; from != nullptr && c < d; ++c) {
      if (from->has_seen(c)) last_[c] = from->last[c];
    }
    for (const Stop& stop : script.early(path)) {
      estimate_from_population();
      receive(path, stop, -1);
    }
    for (const Stop& stop : script.stops(path)) {
      if (stop.reported) {
        const int visit = visit_of_stop_[&stop - first_stop];
        estimate(visit);
        receive(path, stop, std::max(visits[visit].lead, 0.F));
      }
      for (int c = 0; stop.input && c < d; ++c) {
        if (!std::isnan(stop.row[c])) last_[c] = stop.row[c];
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

}  // namespace driftline

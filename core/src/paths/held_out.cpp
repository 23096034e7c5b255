#include "paths/held_out.hpp"

#include "paths/predictor.hpp"
#include "paths/quantile.hpp"

namespace driftline {
namespace {

template <class Use>
void each_held_out_script(const JumpOde& model, const Episodes& episodes, Use use) {
  constexpr int k_together = 32;
  Script script(model, episodes.rows());
  for (int i = 0; i < episodes.held_out_count(); ++i) {
    episodes.write_held_out(script, i);
    if (script.paths() < k_together && i + 1 < episodes.held_out_count()) continue;
    use(script);
    script.clear();
  }
}

double band_factor(std::vector<float>& ratios, double share) {
  return std::clamp(quantile(ratios, share), 0.05F, 100.F);
}

}  // namespace

void calibrate_bands(JumpOde& model, const Episodes& episodes) {
  const int d = model.shape.coordinates;
  std::vector<std::vector<float>> sides(2 * d);  // errors over the band's distances
  std::vector<float> pooled;
  Rollout rollout(model);
  std::vector<Lane> lanes;
  each_held_out_script(model, episodes, [&](const Script& script) {
    rollout.forward(script.cast(lanes));
    for (int i = -1; const Visit& visit : rollout.visits()) {
      const float* forecast = rollout.before[++i];
      for (int c = 0; visit.stop->reported && c < d; ++c) {
        const float error = visit.stop->row[c] - forecast[c];
        if (std::isnan(error) || model.population.least[c] == model.population.most[c]) continue;
        sides[2 * c].push_back(-error / rollout.band(visit)[2 * c]);
        sides[2 * c + 1].push_back(error / rollout.band(visit)[2 * c + 1]);
        pooled.push_back(std::max(sides[2 * c].back(), sides[2 * c + 1].back()));
      }
    }
  });
  if (pooled.empty()) return;

  // A tail's quantile needs many values: with few, lean on the factor of all coordinates together.
  constexpr double k_enough = 1000;
  const double shared = band_factor(pooled, 0.9);
  // A few paths understate how much paths differ, the more so as they also chose the weights.
  const double caution = 1 + 1.5 / episodes.held_out_worth();
  for (int side = 0; side < 2 * d; ++side) {
    const auto count = static_cast<double>(sides[side].size());
    const double own = count > 0 ? band_factor(sides[side], 0.95) : shared;
    model.band_factors[side] = caution * (shared + (own - shared) * count / (count + k_enough));
  }
}

PathScores score_held_out(const JumpOde& model, const Episodes& episodes,
                          const std::vector<std::string>& coordinates) {
  Predictor predictor(model);
  PathScorer scorer(coordinates.size());
  each_held_out_script(model, episodes, [&](const Script& script) {
    predictor.predict(script, [&](int, const Stop& stop, double lead, auto) {
      predictor.score(stop, lead, scorer);
    });
  });
  return scorer.scores(coordinates, model.timing.step);
}

}  // namespace driftline

#include "scoring/path_scorer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace driftline::scoring {
namespace {

constexpr double k_most_lead_bins = 20000;
constexpr double k_miss_penalty = 20;  // The interval score charges 2 / (1 - 0.9) for a miss.

void accumulate(Errors& sums, const Errors& more) {
  sums.count += more.count;
  sums.mse += more.mse;
  sums.mae += more.mae;
  sums.coverage += more.coverage;
  sums.last_value_mse += more.last_value_mse;
  sums.population_mean_mse += more.population_mean_mse;
  sums.interval_score += more.interval_score;
  sums.seasonal_mse += more.seasonal_mse;
  sums.seasonal |= more.seasonal;
}

Errors means(Errors sums) {
  const double count = std::max(1.0, static_cast<double>(sums.count));
  for (double* sum : {&sums.mse, &sums.mae, &sums.coverage, &sums.last_value_mse,
                      &sums.population_mean_mse, &sums.interval_score, &sums.seasonal_mse}) {
    *sum /= count;
  }
  return sums;
}

double square(double x) { return x * x; }

}  // namespace

void PathScorer::add(std::size_t coordinate, double lead, double actual, const Estimate& estimate) {
  // A value on a bound, such as zero, is inside even after rounding to a float.
  const double slack =
      1e-6 * (std::abs(actual - estimate.population_mean) + 1e-6 * std::abs(actual));
  const bool covered = estimate.lower - slack <= actual && actual <= estimate.upper + slack;
  const double outside = std::max({0.0, estimate.lower - actual, actual - estimate.upper});
  const Errors one{1,
                   square(estimate.mean - actual),
                   std::abs(estimate.mean - actual),
                   covered ? 1.0 : 0.0,
                   square(estimate.last_value - actual),
                   square(estimate.population_mean - actual),
                   estimate.upper - estimate.lower + k_miss_penalty * outside,
                   square(estimate.seasonal.value_or(estimate.last_value) - actual),
                   estimate.seasonal.has_value()};
  accumulate(by_coordinate_[coordinate], one);
  const auto bin = static_cast<std::size_t>(std::clamp(lead - 1e-3, 0.0, k_most_lead_bins));
  if (bin >= by_lead_.size()) by_lead_.resize(bin + 1);
  accumulate(by_lead_[bin], one);
  longest_lead_ = std::max(longest_lead_, lead);
}

void PathScorer::add(const PathScorer& other) {
  const auto add_each = [](std::vector<Errors>& sums, const std::vector<Errors>& more) {
    sums.resize(std::max(sums.size(), more.size()));
    for (std::size_t i = 0; i < more.size(); ++i) accumulate(sums[i], more[i]);
  };
  add_each(by_lead_, other.by_lead_);
  add_each(by_coordinate_, other.by_coordinate_);
  longest_lead_ = std::max(longest_lead_, other.longest_lead_);
}

PathScores PathScorer::scores(const std::vector<std::string>& coordinates, double gap) const {
  PathScores scores;
  for (std::size_t c = 0; c < coordinates.size(); ++c) {
    accumulate(scores.overall, by_coordinate_[c]);
    if (by_coordinate_[c].count > 0) {
      scores.by_coordinate.push_back({coordinates[c], means(by_coordinate_[c])});
    }
  }
  scores.overall = means(scores.overall);

  Errors sums;
  std::size_t from = 0;
  std::size_t counted = 0;
  for (std::size_t bin = 0; bin < by_lead_.size(); ++bin) {
    accumulate(sums, by_lead_[bin]);
    const std::size_t thirds_done = 3 * counted / scores.overall.count;
    if (3 * (counted + sums.count) < (thirds_done + 1) * scores.overall.count) continue;
    const double to = bin + 1 < by_lead_.size() ? static_cast<double>(bin + 1) : longest_lead_;
    scores.by_lead.push_back({static_cast<double>(from) * gap, to * gap, means(sums)});
    counted += std::exchange(sums, {}).count;
    from = bin + 1;
  }
  return scores;
}

}  // namespace driftline::scoring

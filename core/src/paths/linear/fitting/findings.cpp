#include "paths/linear/fitting/findings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driftline::paths::linear {
namespace {

// The correlation of values with time, within paths.
double trend_correlation(const Observations& paths) {
  double products = 0, time_squares = 1e-300, value_squares = 1e-300;
  for (const ObservedPath& path : paths) {
    const auto count = static_cast<Eigen::Index>(path.times.size());
    const auto times = Eigen::ArrayXd::Map(path.times.data(), count);
    const auto values = Eigen::ArrayXd::Map(path.values.data(), count);
    products += ((times - times.mean()) * (values - values.mean())).sum();
    time_squares += (times - times.mean()).square().sum();
    value_squares += (values - values.mean()).square().sum();
  }
  return products / std::sqrt(time_squares) / std::sqrt(value_squares);
}

}  // namespace

Findings describe_channel(const Channel& channel, const Periods& periods,
                          const Observations& paths) {
  const Design& design = channel.design;
  const auto size = [&](int parameter) { return std::exp(channel.parameters[parameter]); };
  // Values are standardised, so a part of this size explains a tenth of their variance.
  constexpr double k_notable = 0.3;
  Findings findings;
  findings.response = !design.pilot_response.empty();
  if (!design.baseline) return findings;

  for (int first = k_first_season; const FoundSeason& season : periods.seasons) {
    if (season.evident && size(first) > k_notable * size(k_noise)) {
      findings.seasons.push_back(size(first + 4));
    }
    first += k_season_parameters;
  }
  if (design.cycle && size(k_cycle) > k_notable) findings.cycle = size(k_cycle_period);

  double course = 0;
  if (design.curve.size() > 2) {
    const auto values = channel.effects.head(design.curve.size()).array();
    course = std::sqrt((values - values.mean()).square().mean());
  }
  findings.course = course > k_notable;
  // A random walk also correlates with time, so a trend must be steeper than the walk explains.
  const double correlation = trend_correlation(paths);
  if (std::abs(correlation) > 0.6 &&
      std::max({size(k_slope), size(k_bend), 3 * course}) > size(k_walk)) {
    findings.trend = correlation > 0 ? 1 : -1;
  }
  return findings;
}

}  // namespace driftline::paths::linear

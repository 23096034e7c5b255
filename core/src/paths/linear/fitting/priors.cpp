#include "paths/linear/fitting/priors.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace driftline::paths::linear {
namespace {

// The prior of a size is log-normal. With this deviation, it may well be three times its median.
constexpr double k_usual_deviation = 1.1;

// These describe the paths: their spread about their own means, their usual change from one value
// to the next, and their length in time.
struct Sizes {
  double within = 0;
  double change = 0;
  double span = 0;
};

Sizes measure_sizes(const Observations& paths, double gap) {
  constexpr double k_least = 1e-5;
  Sizes sizes;
  double count = 1e-9;
  for (const ObservedPath& path : paths) {
    const auto length = static_cast<double>(path.values.size());
    const double mean = std::accumulate(path.values.begin(), path.values.end(), 0.0) / length;
    const double drift = length > 8 ? (path.values.back() - path.values.front()) / (length - 1) : 0;
    for (std::size_t i = 0; i < path.values.size(); ++i) {
      sizes.within += std::pow(path.values[i] - mean, 2);
      if (i > 0) sizes.change += std::abs(path.values[i] - path.values[i - 1] - drift);
    }
    sizes.span += (length - 1) * (path.times.back() - path.start);
    count += length - 1;
  }
  if (count < 1) return {1, 1, 1};
  return {std::sqrt(sizes.within / count) + k_least, sizes.change / count + k_least,
          std::max(sizes.span / count, gap)};
}

}  // namespace

Priors choose_priors(const Design& design, const Periods& periods, const Observations& paths,
                     double gap) {
  const int count = design.parameter_count();
  Priors priors{Eigen::VectorXd::Zero(count), Eigen::VectorXd::Zero(count)};
  const auto plain = [&](int parameter, double mean, double deviation) {
    priors.mean[parameter] = mean;
    priors.deviation[parameter] = deviation;
  };
  const auto size = [&](int parameter, double median, double deviation = k_usual_deviation) {
    plain(parameter, std::log(median), deviation);
  };
  const auto [within, change, span] = measure_sizes(paths, gap);

  size(k_level, 1);
  size(k_slope, within / span);
  plain(k_level_slope_correlation, 0, 0.7);
  size(k_walk, 0.3 * std::min(change / std::sqrt(gap), 3 * within / std::sqrt(span)));
  size(k_bend, within / span);
  size(k_bend_length, 0.25 * span, 1);
  size(k_smooth, 0.25 * within);
  size(k_smooth_length, std::sqrt(gap * span), 1);
  size(k_decay, 0.3 * change);
  size(k_decay_length, 2 * gap, 1.2);
  plain(k_decay_start, 0, 1);
  size(k_noise, 0.3 * change);
  plain(k_start_noise, 0, 1);
  size(k_scale_freedom, 15, paths.size() > 1 ? 1 : 0);
  if (paths.size() == 1) size(k_scale_freedom, 1e4, 0);  // One path's scale is the model's own.

  size(k_curve_line, 1);
  size(k_curve_walk, 0.3);
  size(k_curve_spline, 2, 2);
  size(k_covariate, 0.15);
  size(k_interaction, 0.1);
  size(k_impulse, 0.5);
  size(k_amplitude, 0.1);
  size(k_offset, 0.1);
  plain(k_amplitude_correlation, 0, 1);

  // These multiply the response to events, so they are shares of it.
  size(k_response, 0.2, 1);
  size(k_tilt, 0.15, 1);
  plain(k_response_correlation, 0, 0.7);
  size(k_response_decay, 0.1, 1);
  size(k_response_decay_length, std::sqrt(gap * span), 1);
  size(k_response_noise, 0.1, 1);

  size(k_cycle, 0.05 * within);
  size(k_cycle_length, 2 * periods.cycle.value_or(1), 0.8);
  size(k_cycle_period, periods.cycle.value_or(1), 0.2);

  for (int first = k_first_season;
       const FoundSeason& season : std::span(periods.seasons).first(design.seasons.size())) {
    // A slow wave can be large beside the change from one observation to the next.
    const double amplitude =
        std::min(0.7 * within, change * std::max(0.7, season.period / gap / 10));
    size(first, season.evident ? amplitude : amplitude / 4);
    plain(first + 1, 1, 0.7);
    size(first + 2, amplitude / std::sqrt(100 * season.period), 1.2);
    plain(first + 3, 1, 0.6);
    size(first + 4, season.period, season.exact ? 0 : 0.1 * season.period / span);
    first += k_season_parameters;
  }
  return priors;
}

}  // namespace driftline::paths::linear

#include "paths/linear/fitting/innovations.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantile.hpp"
#include "paths/wild_values.hpp"

namespace driftline::paths::linear {
namespace {

// The limit on surprises is this many times the size that one in 50 exceeds. For Gaussian errors
// that is 5.8 standard deviations, and it grows with the weight of the data's own tails.
constexpr double k_limit_factor = 2.5;
constexpr double k_least_limit = 5;

// The negative log likelihood of the innovations when their scale follows this rule. A Student-t
// density keeps single large errors from deciding.
double volatility_loss(const Outcomes& outcomes, const Volatility& volatility) {
  constexpr double k_freedom = 10;
  double loss = 0;
  for (const auto& path : outcomes) {
    double squares = 0;
    double count = 0;
    for (const ChannelFilter::Outcome& outcome : path) {
      const double scale =
          (volatility.level * volatility.prior_count + squares) / (volatility.prior_count + count);
      const double square = outcome.innovation * outcome.innovation;
      loss += std::log(scale) + (k_freedom + 1) * std::log1p(square / scale / (k_freedom - 2));
      squares = volatility.discount * squares + std::min(square, 36 * scale);
      count = volatility.discount * count + 1;
    }
  }
  return loss / 2;
}

Volatility choose_volatility(const Outcomes& outcomes, double freedom) {
  // The first scale of a new path is the prior's mean, which exceeds its typical value.
  Volatility best{.prior_count = 1e9,
                  .discount = 1,
                  .level = std::max(freedom, 4.0) / (std::max(freedom, 4.0) - 2)};
  double least = volatility_loss(outcomes, best) - 1;
  for (const double prior_count : {2., 6., 20.}) {
    for (const double discount : {1., 0.98, 0.93}) {
      const Volatility tried{prior_count, discount, best.level};
      const double loss = volatility_loss(outcomes, tried);
      if (loss >= least) continue;
      least = loss;
      best = tried;
    }
  }
  return best;
}

double choose_limit(const Outcomes& outcomes) {
  std::vector<double> sizes;
  for (const auto& path : outcomes) {
    for (const ChannelFilter::Outcome& outcome : path) sizes.push_back(std::abs(outcome.surprise));
  }
  const auto count = static_cast<double>(sizes.size());
  return std::max(k_least_limit,
                  k_limit_factor * base::quantile(sizes, std::clamp(1 - 3 / count, 0.5, 0.98)));
}

}  // namespace

Outcomes filter_paths(const Channel& channel, const InputLayout& layout,
                      const Observations& paths) {
  ChannelFilter filter(channel, layout);
  Outcomes outcomes;
  for (const ObservedPath& path : paths) {
    filter.start(path.start, path.origin);
    auto& own = outcomes.emplace_back();
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      own.push_back(filter.observe(path.times[i], path.inputs_at(i), path.values[i]));
    }
  }
  return outcomes;
}

std::vector<std::size_t> fit_robustness(Channel& channel, const InputLayout& layout,
                                        const Observations& paths) {
  channel.surprise_limit = Channel().surprise_limit;
  channel.volatility = choose_volatility(filter_paths(channel, layout, paths),
                                         std::exp(channel.parameters[k_scale_freedom]));
  channel.surprise_limit = choose_limit(filter_paths(channel, layout, paths));

  std::vector<std::size_t> wild;
  std::vector<double> spikes;
  std::vector<double> lasting;
  const Outcomes outcomes = filter_paths(channel, layout, paths);
  for (std::size_t p = 0; p < paths.size(); ++p) {
    for (std::size_t i = 0; i + 1 < outcomes[p].size(); ++i) {
      if (!outcomes[p][i].wild) continue;
      const double size = std::abs(outcomes[p][i].surprise);
      const bool lasts =
          std::abs(outcomes[p][i + 1].surprise) > size / 2 || outcomes[p][i + 1].jump;
      (lasts ? lasting : spikes).push_back(size);
      if (!lasts) wild.push_back(paths[p].rows[i]);
    }
  }
  // Leaps that lasted, or that keep coming, are how this channel moves. The next one is believed.
  if (are_common(spikes.size(), count_values(paths))) {
    lasting.insert(lasting.end(), spikes.begin(), spikes.end());
    wild.clear();
  }
  if (lasting.size() > 1) {
    std::ranges::sort(lasting, std::greater());
    channel.surprise_limit = 2 * lasting[1];
  }
  return wild;
}

double distant_error(const Channel& channel, const Transform& transform, const InputLayout& layout,
                     const Observations& paths) {
  constexpr std::size_t k_longest_lead = 24;
  ChannelFilter filter(channel, layout);
  double squares = 1e-300;
  for (const ObservedPath& path : paths) {
    const std::size_t length = path.times.size();
    const std::size_t stride = 1 + std::min<std::size_t>(length / 5, 7);
    filter.start(path.start, path.origin);
    for (std::size_t i = 0; i < length; ++i) {
      filter.observe(path.times[i], path.inputs_at(i), transform(path.values[i]));
      if ((i + 1) % stride != 0 || 4 * (i + 1) < std::min<std::size_t>(length, 100)) continue;
      for (std::size_t j = i + 1; j < std::min(length, i + k_longest_lead); j += 1 + stride / 4) {
        const Gaussian ahead = filter.forecast(path.times[j], path.inputs_at(j));
        squares += std::pow(transform.mean(ahead) - path.values[j], 2);
      }
    }
  }
  return squares;
}

double smearing_factor(const Channel& channel, const Transform& transform,
                       const InputLayout& layout, const Observations& paths) {
  ChannelFilter filter(channel, layout);
  double forecasts = 1e-300, errors = 0, squares = 0;
  for (const ObservedPath& path : paths) {
    filter.start(path.start, path.origin);
    for (std::size_t i = 0; i < path.times.size(); ++i) {
      const ChannelFilter::Outcome outcome =
          filter.observe(path.times[i], path.inputs_at(i), path.values[i]);
      // The first forecasts of a path are vague, and would outweigh all the rest.
      if (outcome.wild || 4 * i < std::min<std::size_t>(path.times.size(), 100)) continue;
      const double mean = transform.mean(outcome.forecast);
      const double error = transform.inverse(path.values[i]) - mean;
      forecasts += mean;
      errors += error;
      squares += error * error;
    }
  }
  // A shortfall within two standard errors may be chance.
  return errors > 2 * std::sqrt(squares) ? 1 + errors / forecasts : 1;
}

double innovation_correlation(const Observations& first_paths, const Outcomes& first,
                              const Observations& second_paths, const Outcomes& second) {
  double products = 0;
  double first_squares = 1;  // Starting from 1 shrinks an estimate from few pairs.
  double second_squares = 1;
  for (std::size_t p = 0; p < first_paths.size(); ++p) {
    const std::vector<double>& a = first_paths[p].times;
    const std::vector<double>& b = second_paths[p].times;
    for (std::size_t i = 1, j = 1; i < a.size() && j < b.size(); ++(a[i] < b[j] ? i : j)) {
      const double overlap = std::min(a[i], b[j]) - std::max(a[i - 1], b[j - 1]);
      if (overlap <= 0 || first[p][i].wild || second[p][j].wild) continue;
      const double share = overlap / std::sqrt((a[i] - a[i - 1]) * (b[j] - b[j - 1]));
      products += share * first[p][i].surprise * second[p][j].surprise;
      first_squares += std::pow(share * first[p][i].surprise, 2);
      second_squares += std::pow(share * second[p][j].surprise, 2);
    }
  }
  return std::clamp(products / std::sqrt(first_squares * second_squares), -1.0, 1.0);
}

}  // namespace driftline::paths::linear

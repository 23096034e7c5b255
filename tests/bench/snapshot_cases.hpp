// Made-up populations with known answers. Each seed also draws other constants.
#pragma once

#include <sys/resource.h>

#include <cmath>
#include <ctime>
#include <map>

#include "../core/snapshots/made_up.hpp"
#include "base/quantile.hpp"

using Figures = std::map<std::string, double>;

// Three types that never turn into each other. They move apart, and grow or die at their own rates.
inline Figures growing_types(const driftline::Options& options) {
  using namespace driftline;
  base::Random constants(options.seed, 1);
  const double gap = 7 + 6 * constants.uniform(), speed = 2 * constants.uniform();
  const double rising = 0.3 + 0.5 * constants.uniform(), falling = -0.6 * constants.uniform();
  const auto total = [=](double t) {
    return 0.3 * std::exp(rising * t) + 1 + std::exp(falling * t);
  };
  const auto types = [&](const std::vector<double>& times, int count, bool with_rising) {
    return snapshots::made_up(
        {.coordinates = std::vector<std::string>(5, "x")}, times, count,
        [=](double t, int, base::Random& random) {
          const double mass = (with_rising ? total(t) : 2) * random.uniform();
          std::vector<double> point(5);
          for (double& value : point) value = random.normal();
          if (mass > 1) point[mass > 1 + std::exp(falling * t) ? 0 : 1] += gap + speed * t;
          point[2] += t * t / 2;
          return point;
        },
        options.seed + count);
  };
  snapshots::Fitted fitted(types({0, 1, 2, 3}, 700, true), options);
  const double middle = (gap + 3 * speed) / 2;
  const double share = snapshots::share_above(fitted.column(types({0}, 5000, true), 3), middle);
  return {
      {"wrong fates", snapshots::share_above(fitted.column(types({0}, 5000, false), 3), middle)},
      {"share, error", std::abs(share - 0.3 * std::exp(3 * rising) / total(3))}};
}

// Four arms that start together and bend away in four directions.
inline driftline::table::Dataset four_arms(std::size_t dimension, const std::vector<double>& times,
                                           int count, std::uint64_t seed) {
  using namespace driftline;
  return snapshots::made_up(
      {.coordinates = std::vector<std::string>(dimension, "x"), .covariates = {"a", "b", "c", "d"}},
      times, count,
      [=](double t, int i, base::Random& random) {
        std::vector<double> point(dimension + 4);
        for (std::size_t k = 0; k < dimension; ++k) point[k] = random.normal();
        point[i % 4 / 2] += (i % 2 == 0 ? 8 : -8) * std::sin(t);
        point[dimension + i % 4] = 1;
        return point;
      },
      seed);
}

inline double wrong_arms(const driftline::Table& forecast, std::size_t dimension) {
  const auto count = forecast.columns[0].cells.size();
  double wrong = 0;
  for (std::size_t row = 0; row < count; ++row) {
    const double x = forecast.columns[1].cells[row], y = forecast.columns[2].cells[row];
    const std::size_t nearest = std::abs(x) > std::abs(y) ? (x > 0 ? 0 : 1) : (y > 0 ? 2 : 3);
    wrong += 1 - forecast.columns[1 + dimension + nearest].cells[row];
  }
  return wrong / static_cast<double>(count);
}

inline Figures parting_arms(const driftline::Options& options) {
  driftline::snapshots::Fitted fitted(four_arms(3, {0, 0.5, 1, 2}, 600, options.seed), options);
  return {{"wrong fates", wrong_arms(fitted.forecast(four_arms(3, {0}, 2000, 0), 2).table, 3)}};
}

// 100,000 cells in 50 dimensions, at 8 times. Run it alone for its memory.
inline Figures large_trial(const driftline::Options& options) {
  const driftline::table::Dataset data =
      four_arms(50, {0, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2}, 12'500, options.seed);
  const std::clock_t began = std::clock();
  driftline::snapshots::Fitted fitted(data, options);
  const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  const driftline::Table forecast = fitted.forecast(data, 2).table;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {
      {"CPU seconds", seconds},
      {"peak MB", static_cast<double>(usage.ru_maxrss) / 1024},
      {"s.d. of a still coordinate", driftline::transport::spread({1, forecast.columns[9].cells})},
      {"wrong fates", wrong_arms(forecast, 50)}};
}

// A geometric Brownian motion from one point, beside a log-normal intensity that levels off.
inline Figures skewed_values(const driftline::Options& options) {
  using namespace driftline;
  base::Random constants(options.seed, 2);
  const double sigma = 0.15 + 0.5 * constants.uniform(), width = 1 + 1.5 * constants.uniform();
  const auto values = [&](const std::vector<double>& times, int count) {
    return snapshots::made_up(
        {.coordinates = {"price", "intensity"}}, times, count,
        [=](double t, int, base::Random& random) {
          return std::vector{20 * std::exp(0.1 * t + sigma * std::sqrt(t) * random.normal()),
                             std::exp(6 - 3 * std::exp(-t) + width * random.normal())};
        },
        options.seed + count);
  };
  snapshots::Fitted fitted(values({0, 1, 2, 3}, 600), options);
  Table forecast = fitted.forecast(values({0}, 20'000), 3).table;
  const double tail = snapshots::share_above(forecast.columns[1].cells,
                                             20 * std::exp(0.3 + 1.881 * sigma * std::sqrt(3)));
  const double median = base::quantile(forecast.columns[2].cells, 0.5);
  return {{"tail chance over the true 0.03", tail / 0.03},
          {"median, relative error", std::abs(median / std::exp(6 - 3 * std::exp(-3)) - 1)}};
}

#include "snapshots/growth/growth.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "snapshots/growth/lineages.hpp"
#include "transport/unbalanced.hpp"

namespace driftline::snapshots {
namespace {

using Examples = GrowthField::Examples;

// Shares must change by this many standard errors. Chance does so once in some 10,000 tests.
constexpr double k_clear_change = 3.7;

// These bound the points of a snapshot that serve as examples, and that are transported.
constexpr std::size_t k_most_examples = 2000;
constexpr std::size_t k_most_transported = 500;

// This is the price of growth in unbalanced transport, as a share of the snapshot's total variance.
constexpr double k_stiffness = 1;

std::span<const float> point(const Series& series, int snapshot, std::size_t index) {
  return {series.point(snapshot, index), static_cast<std::size_t>(series.width())};
}

// Turns a chi-squared statistic into a standard normal one (Wilson and Hilferty 1931).
double normal_score(double statistic, int freedom) {
  if (freedom == 0) return 0;
  const double variance = 2.0 / (9 * freedom);
  return (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
}

// These are the lineages across each gap of one series.
struct Descent {
  explicit Descent(const Series& series) {
    std::vector<Clustered> snapshots;
    snapshots.reserve(series.snapshots());
    for (int s = 0; s < series.snapshots(); ++s) {
      snapshots.emplace_back(series.sample(s, 0, series.rows(s).size()));
    }
    double statistic = 0;
    int freedom = 0;
    for (int s = 1; s < series.snapshots(); ++s) {
      statistic += gaps.emplace_back(snapshots[s - 1], snapshots[s]).g_statistic();
      freedom += gaps.back().count - 1;
    }
    shares_change = normal_score(statistic, freedom) > k_clear_change;

    // A slow change may show only between the ends.
    std::erase_if(snapshots, [](const Clustered& one) { return one.islands.count == 1; });
    if (shares_change || snapshots.size() < 3) return;
    const Lineages whole(snapshots.front(), snapshots.back());
    shares_change = normal_score(whole.g_statistic(), whole.count - 1) > k_clear_change;
  }

  std::vector<Lineages> gaps;
  bool shares_change = false;
};

// Weighs the start of a gap by its lineages' growth. The examples lie along each lineage's way
// across the gap, since forecasts need the rate there.
void grow_lineages(Series& series, int from, const Lineages& lineages, bool grows,
                   base::Random& random, Examples& examples) {
  const double duration = series.time(from + 1) - series.time(from);
  std::vector<double> log_weights(lineages.before.size());
  for (std::size_t i = 0; i < log_weights.size(); ++i) {
    const int lineage = lineages.before[i];
    log_weights[i] = grows ? lineages.log_growth(lineage) : 0;
    if (i >= k_most_examples) continue;
    const double share = random.uniform();
    std::vector<float> moved(series.point(from, i), series.point(from, i) + series.width());
    for (int k = 0; k < series.dimension(); ++k) {
      moved[k] += static_cast<float>(share * (lineages.centres_after.point(lineage)[k] -
                                              lineages.centres_before.point(lineage)[k]));
    }
    examples.add(moved, series.time(from) + share * duration, log_weights[i] / duration);
  }
  if (grows) series.weigh(from, Role::start, log_weights);
}

void add_transported(const Series& series, int from, base::Random& random, Examples& examples) {
  const transport::Sample start = series.sample(from, 0, k_most_transported);
  const transport::Sample end = series.sample(from + 1, 0, k_most_transported);
  const double variance = std::max(std::pow(transport::spread(start), 2), 1e-6);
  const std::vector<double> masses =
      transport::unbalanced_masses(start, end, k_stiffness * variance);
  const double duration = series.time(from + 1) - series.time(from);
  for (std::size_t i = 0; i < masses.size(); ++i) {
    examples.add(point(series, from, i), series.time(from) + random.uniform() * duration,
                 std::log(std::max(masses[i], 1e-3)) / duration);
  }
}

// By the trapezoid rule, a member grows at its start's rate for half of a gap and at its end's for
// the other half. So a start is weighted up by its half, and an end is weighted down by its own.
void weigh_by_rates(Series& series, int snapshot, const std::vector<double>& rates) {
  for (const int other : {snapshot - 1, snapshot + 1}) {
    if (other < 0 || other >= series.snapshots()) continue;
    std::vector<double> log_weights = rates;
    for (double& value : log_weights) value *= (series.time(other) - series.time(snapshot)) / 2;
    series.weigh(snapshot, other > snapshot ? Role::start : Role::end, log_weights);
  }
}

GrowthField fit_given(const table::Members& members, double time_unit, std::uint64_t seed,
                      TrainingPoints& population) {
  Examples examples;
  for (Series& series : population.series) {
    for (int s = 0; s < series.snapshots(); ++s) {
      std::vector<double> rates;
      for (const std::size_t row : series.rows(s)) {
        const double rate = members.rates[members.rows[row]] * time_unit;
        if (!(std::abs(rate) < 1e3)) {
          base::refuse_table(
              "a rate of `growth` is far too large; it is births less deaths for each "
              "member and unit of time");
        }
        if (rates.size() < k_most_examples) {
          examples.add(point(series, s, rates.size()), series.time(s), rate);
        }
        rates.push_back(rate);
      }
      weigh_by_rates(series, s, rates);
    }
  }
  return GrowthField::fit(examples, population.span(), seed);
}

std::optional<GrowthField> fit_lineages(std::uint64_t seed, TrainingPoints& population) {
  const std::vector<Descent> descents(population.series.begin(), population.series.end());
  if (std::ranges::none_of(descents, &Descent::shares_change)) return {};
  Examples examples;
  base::Random random(seed);
  for (std::size_t i = 0; i < descents.size(); ++i) {
    for (int from = 0; const Lineages& lineages : descents[i].gaps) {
      grow_lineages(population.series[i], from++, lineages, descents[i].shares_change, random,
                    examples);
    }
  }
  return GrowthField::fit(examples, population.span(), seed);
}

GrowthField fit_transported(std::uint64_t seed, TrainingPoints& population) {
  Examples examples;
  base::Random random(seed);
  for (const Series& series : population.series) {
    for (int from = 0; from + 1 < series.snapshots(); ++from) {
      add_transported(series, from, random, examples);
    }
  }
  GrowthField field = GrowthField::fit(examples, population.span(), seed);
  for (Series& series : population.series) {
    for (int s = 0; s < series.snapshots(); ++s) {
      const std::span points(series.point(s, 0), series.rows(s).size() * series.width());
      weigh_by_rates(series, s, field.rates(points, series.time(s)));
    }
  }
  return field;
}

}  // namespace

std::optional<GrowthField> fit_growth(const table::Members& members, const Options& options,
                                      double time_unit, TrainingPoints& population) {
  if (!members.rates.empty()) {
    if (options.growth != GrowthMode::automatic) {
      base::refuse_option("`growth` is given both as a column and as a mode; give only one");
    }
    return fit_given(members, time_unit, options.seed, population);
  }
  if (options.growth == GrowthMode::none) return {};
  std::optional<GrowthField> field = fit_lineages(options.seed, population);
  if (field || options.growth == GrowthMode::automatic) return field;
  return fit_transported(options.seed, population);
}

}  // namespace driftline::snapshots

#include "snapshots/data/training_points.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "snapshots/data/conditions.hpp"
#include "snapshots/data/snapshot.hpp"

namespace driftline::snapshots {
namespace {

// More would slow validation down and change no choice.
constexpr std::size_t k_most_held_out = 1000;

using Snapshots = std::vector<Series::Snapshot>;

// Groups one condition's rows, which are in order of time, into shuffled snapshots.
Snapshots gather(const table::Dataset& data, const PreparedTable& prepared,
                 const std::vector<std::size_t>& rows, std::uint64_t seed) {
  const Normalisation& normalisation = prepared.normalisation;
  Snapshots snapshots;
  for (const std::size_t row : rows) {
    if (prepared.wild[row]) continue;
    const double time = normalisation.scale_time(data.times[row]);
    if (snapshots.empty() || snapshots.back().time != time) snapshots.push_back({.time = time});
    snapshots.back().rows.push_back(row);
  }
  const int dimension = normalisation.dimension();
  const std::size_t width = dimension + normalisation.covariates();
  for (std::size_t s = 0; s < snapshots.size(); ++s) {
    Series::Snapshot& snapshot = snapshots[s];
    base::Random random(seed, s);
    random.shuffle(snapshot.rows);
    snapshot.values.resize(snapshot.rows.size() * width);
    for (float* point = snapshot.values.data(); const std::size_t row : snapshot.rows) {
      normalisation.scale(data.row(row), point, point + dimension, &random);
      point += width;
    }
  }
  return snapshots;
}

// A trial often samples once before treatment and labels that sample as one arm. If the first time
// has a single condition, the others therefore start from its points, with their own covariates.
void share_baseline(std::vector<Snapshots>& conditions, std::size_t dimension) {
  const auto at_start = [](const Snapshots& snapshots) { return snapshots.front().time == 0; };
  if (std::ranges::count_if(conditions, at_start) != 1) return;
  const Series::Snapshot baseline = std::ranges::find_if(conditions, at_start)->front();
  const std::size_t width = baseline.values.size() / baseline.rows.size();
  for (Snapshots& snapshots : conditions) {
    if (at_start(snapshots)) continue;
    Series::Snapshot start = baseline;
    const std::vector<float>& own = snapshots.front().values;
    for (std::size_t at = 0; at < start.values.size(); ++at) {
      if (at % width >= dimension) start.values[at] = own[at % own.size()];
    }
    snapshots.insert(snapshots.begin(), std::move(start));
  }
}

}  // namespace

TrainingPoints::TrainingPoints(const table::Dataset& data, const PreparedTable& prepared,
                               double holdout, std::uint64_t seed)
    : times_(snapshot_times(data)) {
  const Normalisation& normalisation = prepared.normalisation;
  for (std::size_t s = 0; s < times_.size(); ++s) {
    times_[s] = normalisation.scale_time(times_[s]);
    if (s > 0 && base::same_time(times_[s], times_[s - 1], 1e-5)) {
      base::refuse_table(
          "two snapshots are at times that differ only by rounding; give them the same time");
    }
  }
  std::vector<Snapshots> conditions;
  for (const std::vector<std::size_t>& rows : split_by_condition(
           data.values, data.schema.width(), normalisation.coordinates(), data.groups())) {
    conditions.push_back(gather(data, prepared, rows, seed));
    if (conditions.back().empty()) conditions.pop_back();
  }
  share_baseline(conditions, normalisation.dimension());
  for (Snapshots& snapshots : conditions) {
    if (snapshots.size() < 2) continue;
    // Nothing forecasts the first snapshot, so all of it can train.
    for (std::size_t s = 1; s < snapshots.size(); ++s) {
      const double held = holdout * static_cast<double>(snapshots[s].rows.size());
      snapshots[s].held = std::min(static_cast<std::size_t>(held), k_most_held_out);
    }
    series.emplace_back(normalisation.dimension(), normalisation.covariates(),
                        std::move(snapshots));
  }
  if (series.empty()) {
    base::refuse_table(
        "no condition is seen at two times, so there is nothing to learn; name fewer `covariates`");
  }
  measure();
}

void TrainingPoints::measure() {
  deviation.resize(dimension());
  const float* first = series.front().point(0, 0);
  lowest = highest = {first, first + series.front().width()};
  double count = 0;
  for (const Series& one : series) {
    for (int s = 0; s < one.snapshots(); ++s) {
      const std::vector<double> mean = one.mean(s, Role::start);
      for (std::size_t i = 0; i < one.rows(s).size(); ++i, ++count) {
        const float* point = one.point(s, i);
        for (int k = 0; k < one.width(); ++k) {
          lowest[k] = std::min(lowest[k], point[k]);
          highest[k] = std::max(highest[k], point[k]);
          if (k < dimension()) deviation[k] += (point[k] - mean[k]) * (point[k] - mean[k]);
        }
      }
    }
  }
  for (double& squares : deviation) squares = std::sqrt(squares / count);
}

double TrainingPoints::longest_run(double cap) const {
  double longest = 0;
  for (const Series& one : series) longest = std::max(longest, one.longest_run(cap));
  return longest;
}

double TrainingPoints::longest_run() const { return longest_run(INFINITY); }

double TrainingPoints::usual_run() const {
  return span() > sde::k_span ? longest_run(huge_gap(times_)) : longest_run();
}

void TrainingPoints::release_held_out(bool released) {
  for (Series& one : series) one.release_held_out(released);
}

sde::MeanPath TrainingPoints::mean_path() const {
  // Each knot first gathers the mean velocity of the conditions that span the gap before it.
  const auto width = static_cast<std::size_t>(dimension());
  std::vector<double> knots(times_.size() * width), spanning(times_.size());
  for (const Series& one : series) {
    const std::vector<double> origin = one.mean(0, Role::start);
    for (std::size_t k = 0; k < width; ++k) {
      knots[k] += origin[k] / static_cast<double>(series.size());
    }
    for (int s = 1; s < one.snapshots(); ++s) {
      const std::vector<double> from = one.mean(s - 1, Role::start), to = one.mean(s, Role::end);
      std::size_t knot = std::ranges::upper_bound(times_, one.time(s - 1)) - times_.begin();
      for (; knot < times_.size() && times_[knot] <= one.time(s); ++knot) {
        ++spanning[knot];
        for (std::size_t k = 0; k < width; ++k) {
          knots[knot * width + k] += (to[k] - from[k]) / (one.time(s) - one.time(s - 1));
        }
      }
    }
  }
  for (std::size_t at = width; at < knots.size(); ++at) {
    const std::size_t knot = at / width;
    const double velocity = knots[at] / std::max(spanning[knot], 1.0);
    knots[at] = knots[at - width] + velocity * (times_[knot] - times_[knot - 1]);
  }
  return {times_, knots};
}

}  // namespace driftline::snapshots

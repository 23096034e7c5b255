#include "snapshots/matching/run_planner.hpp"

#include <algorithm>

#include "base/times.hpp"

namespace driftline::snapshots {
namespace {

// A drift that depends on time can join the snapshots by any route. This weight of the kinetic
// energy prefers a short one.
constexpr float k_kinetic_weight = 0.05F;

// A drift that does not depend on time should hold across several gaps too. This share of its runs
// start further back, by up to this many solver steps.
constexpr double k_long_share = 0.3;
constexpr int k_longest_run = 128;

// A run across a huge gap takes many solver steps, so it may keep only this share of its turns.
constexpr double k_huge_share = 0.2;

}  // namespace

RunPlanner::RunPlanner(const TrainingPoints& population) : usual_run_(population.usual_run()) {
  for (const Series& series : population.series) {
    for (int to = 1; to < series.snapshots(); ++to) gaps_.push_back({&series, to - 1, to});
  }
}

MatchTask RunPlanner::choose_gaps(std::int64_t turn, base::Random& random) const {
  // A few gaps take turns. Many are drawn at random, or the weights would follow the turns round.
  MatchTask task = gaps_[gaps_.size() > 8 ? random.below(gaps_.size()) : turn % gaps_.size()];
  if (const int max_lag = task.series->max_lag(); max_lag > 1) {
    const int gaps = task.series->snapshots() - 1;
    const double draw = random.uniform();
    const int lag = 1 + static_cast<int>(draw * draw * max_lag);
    // Runs that would overhang an end are cut short, so the ends weigh no less than the middle.
    const int from = static_cast<int>(random.below(gaps + lag - 1)) - (lag - 1);
    task.from = std::max(from, 0);
    task.to = std::min(from + lag, gaps);
  }
  if (!base::not_after(task.duration(), usual_run_, usual_run_) &&
      random.uniform() > std::max(usual_run_ / task.duration(), k_huge_share)) {
    return choose_gaps(static_cast<std::int64_t>(random.below(gaps_.size())), random);
  }
  return task;
}

MatchTask RunPlanner::plan(const sde::Sde& sde, std::int64_t turn, bool racing,
                           base::Random& random) const {
  MatchTask task = choose_gaps(turn, random);
  const Series& series = *task.series;
  if (!sde.mean_path.empty()) {
    task.kinetic_weight = k_kinetic_weight;
    task.guided = !racing && task.to == task.from + 1;
  } else if (!racing && !series.weighted() && random.uniform() < k_long_share) {
    const int earliest = static_cast<int>(random.below(task.to));
    const double limit = series.time(task.to) - k_longest_run * sde.step;
    while (task.from > earliest && series.time(task.from - 1) >= limit) --task.from;
  }
  return task;
}

}  // namespace driftline::snapshots

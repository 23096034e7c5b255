#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "snapshots/matching/matching.hpp"
#include "snapshots/methods.hpp"
#include "training/schedule.hpp"

namespace driftline::snapshots {
namespace {

// A shard with fewer points would match worse.
constexpr int k_fewest_points = 64;

// A drift that depends on time can join the snapshots by any route. This weighs the preference for
// a short one.
constexpr float k_kinetic_weight = 0.05F;

// A law should hold across several gaps too. This share of its runs start further back, by up to
// this many solver steps.
constexpr double k_long_share = 0.3;
constexpr int k_longest_run = 128;

constexpr double k_huge_share = 0.2;  // of its turns, that a run across a huge gap keeps at least

// One part of a step's batch.
struct Shard {
  int step, index, count, batch;

  [[nodiscard]] int runs() const { return std::max(1, batch / count / sde::Solver::k_block); }
  [[nodiscard]] base::Random random(std::uint64_t seed) const {
    return base::Random(seed, step, index, count);
  }
};

class MatchLearner final : public SdeLearner {
 public:
  MatchLearner(const table::Dataset& data, const Normalisation& normalisation,
               const Options& options, base::Executor& executor)
      : SdeLearner(data, normalisation, options, executor),
        usual_run_(population_.usual_run()),
        excess_(sdes_.size()),
        gradients_(sdes_.size()),
        matchers_(executor_.size() * sdes_.size()) {
    // Where the snapshots can determine a law, its details repay a longer search.
    set_steps(population_.snapshots() > population_.dimension() ? 2000 : 1200);
    if (sdes_.size() > 1) race_steps_ = std::max(1, steps_ / 2);
    add_optimisers({.soap = options.optimiser != OptimiserKind::adam,
                    .beta1 = 0.9F,
                    .weight_decay = static_cast<float>(options.weight_decay.value_or(0)),
                    .clip = 3});
  }

  double learn(int step, double lr_scale) override {
    if (step == std::max(1, steps_ / 2) && !options_.holdout) start_refit();
    const bool racing = step < race_steps_;
    const std::size_t first = racing ? 0 : leader_;
    const int entrants = racing ? static_cast<int>(sdes_.size()) : 1;
    const int batch = options_.batch.value_or(racing                         ? 256
                                              : sdes_[first].network.empty() ? 1024
                                                                             : 512);
    const int shards = training::shard_count(batch, k_fewest_points);
    for (std::size_t i = first; i < first + entrants; ++i) {
      gradients_[i].resize(shards, nn::Floats(sdes_[i].parameters.values().size()));
    }

    std::vector<Mismatch> results(entrants * shards);
    const std::vector<int> order = costliest_first(first, entrants, step, shards, batch);
    executor_.run(entrants * shards, [&](int task, int worker) {
      const int at = order[task];
      results[at] = match(first + at / shards, {step, at % shards, shards, batch}, worker);
    });

    std::vector<double> losses(entrants);
    const auto update = [&](int entrant) {
      const std::size_t i = first + entrant;
      Mismatch mean;
      for (int shard = 0; shard < shards; ++shard) {
        mean.to_data += results[entrant * shards + shard].to_data / shards;
        mean.excess += results[entrant * shards + shard].excess / shards;
      }
      const bool moved = descend(i, gradients_[i], lr_scale * rate(sdes_[i], step));
      losses[entrant] = moved ? mean.to_data : std::numeric_limits<double>::quiet_NaN();
      const double excess = std::isfinite(losses[entrant]) ? std::min(mean.excess, 10.0) : 10;
      excess_[i] += 0.03F * (static_cast<float>(excess) - excess_[i]);
    };
    if (!racing) {
      update(0);
      return losses.front();
    }
    executor_.run(entrants, [&](int task, int) { update(entrants - 1 - task); });
    // A family that blows up only drops behind; training has diverged if the leader does.
    leader_ = static_cast<int>(std::ranges::min_element(excess_) - excess_.begin());
    if (step + 1 == race_steps_) {
      choose();
    }
    return losses[leader_];
  }

  [[nodiscard]] base::StateViews state() override {
    base::StateViews views = SdeLearner::state();
    views.add("excess", excess_);
    return views;
  }

 private:
  [[nodiscard]] double rate(const sde::Sde& sde, int step) const {
    const double peak = options_.learning_rate.value_or(sde.network.empty() ? 0.15 : 0.01);
    if (step < race_steps_) return peak * training::rate_share(step, race_steps_);
    return (race_steps_ > 0 ? 0.5 : 1) * peak *
           training::rate_share(step - race_steps_, steps_ - race_steps_);
  }

  // A few gaps take turns; many are drawn, or the weights would follow the turns round.
  MatchTask choose_gaps(std::int64_t turn, base::Random& random) const {
    const int gaps = population_.snapshots() - 1;
    const double draw = random.uniform();
    const int lag = 1 + static_cast<int>(draw * draw * population_.max_lag());
    // Runs that would overhang either end are cut short, so the ends weigh no less than the middle.
    const int from = population_.max_lag() == 1
                         ? static_cast<int>(turn % gaps)
                         : static_cast<int>(random.below(gaps + lag - 1)) - (lag - 1);
    const MatchTask task{.from = std::max(from, 0), .to = std::min(from + lag, gaps)};
    // A run across a huge gap takes many steps, so it gives most of its turns away.
    const double length = population_.time(task.to) - population_.time(task.from);
    if (length > usual_run_ * (1 + 1e-9) &&
        random.uniform() > std::max(usual_run_ / length, k_huge_share)) {
      return choose_gaps(static_cast<std::int64_t>(random.below(gaps)), random);
    }
    return task;
  }

  MatchTask plan_task(const sde::Sde& sde, const Shard& shard, int run,
                      base::Random& random) const {
    const std::int64_t place = std::int64_t{shard.step} * shard.count + shard.index;
    MatchTask task = choose_gaps(place * shard.runs() + run, random);
    task.points = shard.batch / shard.count / shard.runs();
    task.share = 1.F / static_cast<float>(shard.count * shard.runs());
    const bool chosen = shard.step >= race_steps_;
    if (!sde.mean_path.empty()) {
      task.kinetic_weight = k_kinetic_weight;
      task.guided = chosen && task.to == task.from + 1;
    } else if (chosen && random.uniform() < k_long_share) {
      const int earliest = static_cast<int>(random.below(task.to));
      const double limit = population_.time(task.to) - k_longest_run * sde.step;
      while (task.from > earliest && population_.time(task.from - 1) >= limit) --task.from;
    }
    return task;
  }

  // Runs differ in length and families in size. In this order the threads finish together.
  [[nodiscard]] std::vector<int> costliest_first(std::size_t first, int entrants, int step,
                                                 int shards, int batch) const {
    std::vector<double> costs(entrants * shards);
    for (int at = 0; at < entrants * shards; ++at) {
      const sde::Sde& sde = sdes_[first + at / shards];
      const Shard shard{step, at % shards, shards, batch};
      base::Random random = shard.random(options_.seed);
      const MatchTask task = plan_task(sde, shard, 0, random);
      costs[at] = (population_.time(task.to) - population_.time(task.from)) / sde.step *
                  static_cast<double>(sde.parameters.values().size());
    }
    std::vector<int> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int at) { return -costs[at]; });
    return order;
  }

  Mismatch match(std::size_t index, const Shard& shard, int worker) {
    const sde::Sde& sde = sdes_[index];
    std::optional<Matcher>& matcher = matchers_[worker * sdes_.size() + index];
    if (!matcher) matcher.emplace(sde, population_);
    base::Random random = shard.random(options_.seed);
    Mismatch mean;
    for (int run = 0; run < shard.runs(); ++run) {
      const MatchTask task = plan_task(sde, shard, run, random);
      const Mismatch one = matcher->run(task, random, gradients_[index][shard.index].data());
      mean.to_data += one.to_data / shard.runs();
      mean.excess += one.excess / shard.runs();
    }
    return mean;
  }

  int race_steps_ = 0;
  double usual_run_;           // the longest, but for huge gaps
  std::vector<float> excess_;  // a running mean for each family
  std::vector<std::vector<nn::Floats>> gradients_;
  std::vector<std::optional<Matcher>> matchers_;  // for each worker and family
};

}  // namespace

std::unique_ptr<SdeLearner> match_learner(const table::Dataset& data,
                                          const Normalisation& normalisation,
                                          const Options& options, base::Executor& executor) {
  return std::make_unique<MatchLearner>(data, normalisation, options, executor);
}

}  // namespace driftline::snapshots

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "snapshots/matching/run_planner.hpp"
#include "snapshots/methods.hpp"
#include "training/schedule.hpp"

namespace driftline::snapshots {
namespace {

// A shard with fewer points would match worse.
constexpr int k_fewest_points = 64;

// A shard is one family's part of an iteration's batch.
struct Shard {
  int family, step, index, count, batch;

  [[nodiscard]] int runs() const { return std::max(1, batch / count / sde::Solver::k_block); }
  [[nodiscard]] base::Random random(std::uint64_t seed) const {
    return base::Random(seed, step, index, count);
  }
};

// The families race for the first half of the iterations. The held-out points then choose one,
// which trains alone on all the points.
class MatchLearner final : public SdeLearner {
 public:
  MatchLearner(TrainingPoints population, const PreparedTable& prepared, const Options& options,
               base::Executor& executor)
      : SdeLearner(std::move(population), prepared, options, executor),
        planner_(population_),
        excess_(sdes_.size()),
        gradients_(sdes_.size()),
        matchers_(executor_.size() * sdes_.size()) {
    // Where the snapshots can determine a drift, its details repay a longer search.
    set_steps(population_.gaps() >= population_.dimension() ? 2000 : 1200);
    if (sdes_.size() > 1) race_steps_ = halfway();
    add_optimisers({.soap = options.optimiser != OptimiserKind::adam,
                    .beta1 = 0.9F,
                    .weight_decay = static_cast<float>(options.weight_decay.value_or(0)),
                    .clip = 3});
  }

  double learn(int step, double lr_scale) override {
    if (step == halfway() && !options_.holdout) start_refit();
    if (step < race_steps_) return race(step, lr_scale);
    const int batch = options_.batch.value_or(sdes_[leader_].network.empty() ? 1024 : 512);
    return update(leader_, match_families({leader_}, step, batch).front(), step, lr_scale);
  }

  [[nodiscard]] base::StateViews state() override {
    base::StateViews views = SdeLearner::state();
    views.add("excess", excess_);
    return views;
  }

 private:
  [[nodiscard]] int halfway() const { return std::max(1, steps_ / 2); }

  // Trains every family, and returns the leader's loss. A family that blows up only drops behind.
  double race(int step, double lr_scale) {
    std::vector<int> families(sdes_.size());
    std::iota(families.rbegin(), families.rend(), 0);  // The largest takes longest to update.
    const std::vector<Mismatch> mismatches =
        match_families(families, step, options_.batch.value_or(256));
    std::vector<double> losses(sdes_.size());
    executor_.run(static_cast<int>(families.size()), [&](int i, int) {
      losses[families[i]] = update(families[i], mismatches[i], step, lr_scale);
    });
    leader_ = static_cast<int>(std::ranges::min_element(excess_) - excess_.begin());
    if (step + 1 == race_steps_) choose();
    return losses[leader_];
  }

  // Leaves each family's gradient in its shards, and returns its mean mismatch.
  std::vector<Mismatch> match_families(const std::vector<int>& families, int step, int batch) {
    const int count = training::shard_count(batch, k_fewest_points);
    std::vector<Shard> shards;
    for (const int family : families) {
      gradients_[family].resize(count, nn::Floats(sdes_[family].parameters.values().size()));
      for (int index = 0; index < count; ++index) {
        shards.push_back({family, step, index, count, batch});
      }
    }
    std::vector<Mismatch> results(shards.size()), means(families.size());
    const std::vector<int> order = costliest_first(shards);
    executor_.run(static_cast<int>(shards.size()), [&](int task, int worker) {
      results[order[task]] = match(shards[order[task]], worker);
    });
    for (std::size_t at = 0; at < results.size(); ++at) {
      means[at / count].to_data += results[at].to_data / count;
      means[at / count].excess += results[at].excess / count;
    }
    return means;
  }

  // Descends along a family's gradient. Returns its loss, or NaN if it blew up.
  double update(int family, const Mismatch& mismatch, int step, double lr_scale) {
    constexpr double k_worst_excess = 10;
    const bool moved = descend(family, gradients_[family], lr_scale * rate(sdes_[family], step));
    const double loss = moved ? mismatch.to_data : std::numeric_limits<double>::quiet_NaN();
    const double excess =
        std::isfinite(loss) ? std::min(mismatch.excess, k_worst_excess) : k_worst_excess;
    excess_[family] += 0.03F * (static_cast<float>(excess) - excess_[family]);
    return loss;
  }

  [[nodiscard]] double rate(const sde::Sde& sde, int step) const {
    const double peak = options_.learning_rate.value_or(sde.network.empty() ? 0.15 : 0.01);
    if (step < race_steps_) return peak * training::rate_share(step, race_steps_);
    return (race_steps_ > 0 ? 0.5 : 1) * peak *
           training::rate_share(step - race_steps_, steps_ - race_steps_);
  }

  MatchTask plan_task(const Shard& shard, int run, base::Random& random) const {
    const std::int64_t place = std::int64_t{shard.step} * shard.count + shard.index;
    MatchTask task = planner_.plan(sdes_[shard.family], place * shard.runs() + run,
                                   shard.step < race_steps_, random);
    task.points = shard.batch / shard.count / shard.runs();
    task.share = 1.F / static_cast<float>(shard.count * shard.runs());
    return task;
  }

  // Runs differ in length and families in size. In this order the threads finish together.
  [[nodiscard]] std::vector<int> costliest_first(const std::vector<Shard>& shards) const {
    std::vector<double> costs;
    for (const Shard& shard : shards) {
      const sde::Sde& sde = sdes_[shard.family];
      base::Random random = shard.random(options_.seed);
      costs.push_back(plan_task(shard, 0, random).duration() / sde.step *
                      static_cast<double>(sde.parameters.values().size()));
    }
    std::vector<int> order(costs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int at) { return -costs[at]; });
    return order;
  }

  Mismatch match(const Shard& shard, int worker) {
    std::optional<Matcher>& matcher = matchers_[worker * sdes_.size() + shard.family];
    if (!matcher) matcher.emplace(sdes_[shard.family]);
    base::Random random = shard.random(options_.seed);
    Mismatch mean;
    for (int run = 0; run < shard.runs(); ++run) {
      const MatchTask task = plan_task(shard, run, random);
      const Mismatch one = matcher->run(task, random, gradients_[shard.family][shard.index].data());
      mean.to_data += one.to_data / shard.runs();
      mean.excess += one.excess / shard.runs();
    }
    return mean;
  }

  RunPlanner planner_;
  int race_steps_ = 0;
  std::vector<float> excess_;                       // Each family has a running mean.
  std::vector<std::vector<nn::Floats>> gradients_;  // There is one for each family and shard.
  std::vector<std::optional<Matcher>> matchers_;    // There is one for each worker and family.
};

}  // namespace

std::unique_ptr<SdeLearner> match_learner(TrainingPoints population, const PreparedTable& prepared,
                                          const Options& options, base::Executor& executor) {
  return std::make_unique<MatchLearner>(std::move(population), prepared, options, executor);
}

}  // namespace driftline::snapshots

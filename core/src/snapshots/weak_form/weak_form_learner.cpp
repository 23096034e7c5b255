#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <numeric>
#include <optional>

#include "driftline/error.hpp"
#include "snapshots/methods.hpp"
#include "snapshots/weak_form/moment_start.hpp"
#include "snapshots/weak_form/weak_form.hpp"
#include "training/schedule.hpp"

namespace driftline::snapshots {
namespace {

// Every iteration trains a critic for every snapshot.
constexpr int k_most_snapshots = 100;

// A shard with fewer paths would spend its time on the critics' gradients.
constexpr int k_fewest_paths = 64;

// An uncoupled drift starts near its answer, so it needs only one in this many of the iterations.
constexpr int k_simple_part = 10;

constexpr double k_critic_rate = 0.006;

// The critics must keep up with the drift, so it learns no faster than the way to its answer needs.
double peak_rate(const sde::DriftShape& shape) {
  if (!shape.hidden.empty()) return 0.005;
  return shape.uncoupled && !shape.timed ? 0.003 : 0.1;
}

struct TrainedCritic {
  TrainedCritic(int dimension, base::Random random, int shards, bool soap)
      : critic(dimension, random),
        optimiser(critic.raw, {.soap = soap, .beta1 = 0.5F, .beta2 = 0.9F}),
        gradients(shards, nn::Floats(critic.raw.values().size())) {}

  Critic critic;
  nn::Optimiser optimiser;
  std::vector<nn::Floats> gradients;
};

class WeakFormLearner final : public SdeLearner {
 public:
  WeakFormLearner(TrainingPoints population, const PreparedTable& prepared, const Options& options,
                  base::Executor& executor)
      : SdeLearner(std::move(population), prepared, options, executor),
        batch_(options.batch.value_or(128)),
        shards_(training::shard_count(batch_, k_fewest_paths)),
        objectives_(executor_.size() * sdes_.size()) {
    set_steps(2000);
    for (sde::Sde& sde : sdes_) {
      if (sde.shape.uncoupled) start_from_moments(population_, !options.sigma.empty(), sde);
    }
    const bool soap = options.optimiser != OptimiserKind::adam;
    add_optimisers({.soap = soap,
                    .beta1 = 0.5F,
                    .beta2 = 0.9F,
                    .weight_decay = static_cast<float>(options.weight_decay.value_or(0))});
    for (const sde::Sde& sde : sdes_) {
      gradients_.emplace_back(shards_, nn::Floats(sde.parameters.values().size()));
    }
    for (const Series& series : population_.series) {
      for (int s = 1; s < series.snapshots(); ++s) add_critic(series.mean(s, Role::end), soap);
    }
  }

  double learn(int step, double lr_scale) override {
    // Of two families, the simpler has the first iterations. The critics serve both.
    const int handover = sdes_.size() > 1 ? steps_ / k_simple_part : 0;
    const std::size_t family = step < handover ? 0 : sdes_.size() - 1;
    leader_ = static_cast<int>(family);
    const double share =
        lr_scale * (step < handover ? training::rate_share(step, handover)
                                    : training::rate_share(step - handover, steps_ - handover));
    const double rate = share * options_.learning_rate.value_or(peak_rate(sdes_[family].shape));
    const double critic_rate = share * options_.learning_rate.value_or(k_critic_rate);
    const int ascents = options_.critic_steps.value_or(5);
    for (int ascent = 1; ascent <= ascents; ++ascent) {
      pass(step, ascent);
      executor_.run(static_cast<int>(critics_.size()), [&](int i, int) {
        auto& [critic, optimiser, gradients] = critics_[i];
        for (nn::Floats& gradient : gradients) critic.pull_back(gradient);
        optimiser.step(gradients, critic_rate, executor_);
        critic.normalise();
      });
    }
    const double objective = pass(step, 0);
    if (!descend(family, gradients_[family], rate)) {
      return std::numeric_limits<double>::quiet_NaN();
    }
    if (step + 1 == steps_ && handover > 0) choose();
    return objective;
  }

  [[nodiscard]] base::StateViews state() override {
    base::StateViews views = SdeLearner::state();
    for (std::size_t i = 0; i < critics_.size(); ++i) {
      views.add("critic" + std::to_string(i), critics_[i].critic.state());
      views.add("critic_optimiser" + std::to_string(i), critics_[i].optimiser.state());
    }
    return views;
  }

  void restored() override {
    SdeLearner::restored();
    for (TrainedCritic& trained : critics_) {
      trained.critic.raw.refresh();
      trained.critic.weights.refresh();
    }
  }

 private:
  void add_critic(const std::vector<double>& centre, bool soap) {
    const base::Random random(options_.seed, critics_.size() + 1, 0, 0, 0);
    Critic& critic = critics_.emplace_back(population_.dimension(), random, shards_, soap).critic;
    for (int k = 0; k < population_.dimension(); ++k) {
      critic.centre[k] = static_cast<float>(centre[k]);
      critic.gain[k] = static_cast<float>(1.5 / std::max(population_.deviation[k], 0.05));
    }
  }

  // This is one shard's part of a pass over the critics. Ascent 0 is the drift's descent.
  struct Pass {
    WeakObjective& objective;
    base::Random random;
    int ascent, shard, count;
  };

  // Returns the mean objective of the critics on fresh paths, and leaves its gradients.
  double pass(int step, int ascent) {
    std::vector<double> sums(shards_);
    executor_.run(shards_, [&](int shard, int worker) {
      std::optional<WeakObjective>& objective = objectives_[worker * sdes_.size() + leader_];
      if (!objective) objective.emplace(sdes_[leader_]);
      Pass pass{*objective, base::Random(options_.seed, step, ascent, shard), ascent, shard,
                (batch_ + shard) / shards_};
      std::size_t critic = 0;
      for (const Series& series : population_.series) {
        // Weights for growth hold across one gap only.
        const bool one_step = options_.form == WeakForm::one_step || series.weighted();
        const int gaps = one_step ? 1 : series.snapshots() - 1;
        for (int from = 0; from + 1 < series.snapshots(); from += gaps, critic += gaps) {
          sums[shard] += run(pass, series, from, gaps, critic);
        }
      }
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
  }

  // Follows paths across some gaps, whose critics start at `first_critic`.
  double run(Pass& pass, const Series& series, int from, int gaps, std::size_t first_critic) {
    const float share =
        static_cast<float>(pass.count) / static_cast<float>(batch_ * critics_.size());
    float* sde_gradient = gradients_[leader_][pass.shard].data();
    const int samples = options_.quadrature.value_or(2);
    if (pass.ascent == 0 && samples > 0) {
      std::vector<const Critic*> critics(gaps);
      for (int gap = 0; gap < gaps; ++gap) critics[gap] = &critics_[first_critic + gap].critic;
      return share * pass.objective.differentiate_paths(series, from, critics, pass.count,
                                                        pass.random, sde_gradient, share);
    }
    pass.objective.simulate(series, from, from + gaps, pass.count, pass.random);
    double sum = 0;
    for (int gap = 0; gap < gaps; ++gap) {
      TrainedCritic& trained = critics_[first_critic + gap];
      using Grads = WeakObjective::Grads;
      const Grads grads =
          pass.ascent > 0 ? Grads{.critic = trained.gradients[pass.shard].data(), .factor = -share}
                          : Grads{.sde = sde_gradient, .factor = share};
      sum += share *
             pass.objective.evaluate(trained.critic, from + gap + 1, samples, pass.random, grads);
    }
    return sum;
  }

  int batch_;
  int shards_;
  std::vector<std::vector<nn::Floats>> gradients_;  // There is one for each family and shard.
  std::deque<TrainedCritic> critics_;
  // There is one for each worker and family.
  std::vector<std::optional<WeakObjective>> objectives_;
};

}  // namespace

std::unique_ptr<SdeLearner> weak_form_learner(TrainingPoints population,
                                              const PreparedTable& prepared, const Options& options,
                                              base::Executor& executor) {
  int snapshots = 0;
  for (const Series& series : population.series) snapshots += series.snapshots();
  if (snapshots > k_most_snapshots) {
    throw Error(ErrorCode::limit,
                "method=weak-form trains a critic for each snapshot, and takes at most 100 of "
                "them; the default method has no such limit");
  }
  return std::make_unique<WeakFormLearner>(std::move(population), prepared, options, executor);
}

}  // namespace driftline::snapshots

#include "paths/jump_ode/training/learner.hpp"

#include <numeric>

#include "paths/jump_ode/training/population.hpp"
#include "training/schedule.hpp"

namespace driftline::paths::jump_ode {
namespace {

// Each use of random numbers has its own stream.
enum : std::uint8_t { k_order = 11, k_window, k_dropout };

constexpr double k_band_rate = 5e-3;

base::StateViews weights_of(JumpOde& model) {
  base::StateViews views;
  views.add("mean", model.parameters.values());
  views.add("band", model.band_parameters.values());
  return views;
}

JumpOde starting_model(const table::Dataset& data, const TrainingConfig& config) {
  training::Scaling scaling =
      config.scaled ? path_scaling(data) : training::Scaling::identity(data.schema.width());
  Population population = summarise_population(data, scaling, config.windowed);
  JumpOde model(config.shape, config.timing, std::move(scaling), std::move(population));
  model.initialise(config.seed);
  if (config.start_weights) {
    weights_of(model).assign(*config.start_weights);
    model.parameters.refresh();
    model.band_parameters.refresh();
  }
  return model;
}

LossSums total(std::span<const LossSums> parts) {
  LossSums sums;
  for (const LossSums& part : parts) sums.add(part);
  return sums;
}

}  // namespace

PathLearner::PathLearner(const table::Dataset& data, TrainingConfig config, const Fold& fold,
                         base::Executor& executor)
    : config_(std::move(config)),
      model_(starting_model(data, config_)),
      averaged_(model_),
      windows_(data, config_, fold, model_),
      executor_(executor),
      optimiser_(model_.parameters, config_.optimiser),
      band_optimiser_(model_.band_parameters, {.soap = false, .beta1 = 0.9F}),
      learning_spaces_(executor_.size()),
      validating_spaces_(executor_.size()),
      gradients_(training::shard_count(config_.last_batch, k_fewest_shard_paths),
                 nn::Floats(model_.parameters.values().size())),
      band_gradients_(gradients_.size(), nn::Floats(model_.band_parameters.values().size())),
      order_(windows_.count()) {}

PathLearner::Workspace& PathLearner::workspace(Workspaces& workspaces, int worker,
                                               const JumpOde& model) {
  if (!workspaces[worker]) {
    workspaces[worker] = std::make_unique<Workspace>(model, windows_.rows());
  }
  workspaces[worker]->schedule.clear();
  return *workspaces[worker];
}

// Every window comes once an epoch, in an order that follows from the seed and the epoch alone.
void PathLearner::pick_windows(int step) {
  picked_.resize(config_.batch(step));
  std::uint64_t place = config_.windows_before(step);
  for (std::uint32_t& window : picked_) {
    if (const std::uint64_t epoch = place / order_.size(); epoch != epoch_) {
      epoch_ = epoch;
      std::iota(order_.begin(), order_.end(), 0);
      base::Random(config_.seed, k_order, epoch).shuffle(order_);
    }
    window = order_[place++ % order_.size()];
  }
}

// The adjoint grows as fast as errors do, so this rate keeps it level. It is high under chaos, and
// near zero where noise hides a calm motion, whose long memory then has its whole gradient.
float PathLearner::adjoint_decay() const {
  return static_cast<float>(std::min(config_.most_adjoint_decay,
                                     class_weights_.log_growth() / config_.timing.horizon_steps));
}

LossSums PathLearner::learn_shard(int step, int shard, int shards, const PerClass& weights,
                                  Workspace& space) {
  const int batch = static_cast<int>(picked_.size());
  const double progress =
      config_.start_weights ? 1 : static_cast<double>(step) / config_.plan.steps;
  for (int i = batch * shard / shards; i < batch * (shard + 1) / shards; ++i) {
    // Two windows share each plan, since the kernels are slow on a path that goes on alone.
    base::Random random(config_.seed, k_window, step, i / 2);
    windows_.write(space.schedule, picked_[i], progress, random);
  }
  const std::span<PathState> paths = space.schedule.assign(space.paths);
  space.rollout.forward(paths, {.gradient = gradients_[shard].data(),
                                .band_gradient = band_gradients_[shard].data(),
                                .band_stride = config_.band_stride,
                                .dropout = config_.dropout,
                                .adjoint_decay = adjoint_decay(),
                                .seed = base::Random(config_.seed, k_dropout, step, shard).bits(),
                                .read_after = config_.loss == Loss::paper});
  const LossSums sums = measure_loss(config_.loss, space.rollout, space.schedule.paths(),
                                     model_.shape.coordinates, &weights);
  space.rollout.backward(paths);
  return sums;
}

double PathLearner::learn(int step, double lr_scale) {
  pick_windows(step);
  const int shards = training::shard_count(static_cast<int>(picked_.size()), k_fewest_shard_paths);
  const PerClass weights = class_weights_.weights(1.F / static_cast<float>(picked_.size()));
  sums_.resize(shards);
  executor_.run(shards, [&](int shard, int worker) {
    sums_[shard] =
        learn_shard(step, shard, shards, weights, workspace(learning_spaces_, worker, model_));
  });
  const LossSums sums = total(sums_);

  const double share = training::rate_share(step, config_.plan.steps);
  const double rate = lr_scale * config_.learning_rate * (config_.annealed ? share : 1);
  const bool stepped = optimiser_.step(std::span(gradients_).first(shards), rate, executor_);
  band_optimiser_.step(std::span(band_gradients_).first(shards),
                       k_band_rate * share * (config_.start_weights ? 0.1 : 1), executor_);
  if (!stepped) return std::numeric_limits<double>::quiet_NaN();
  class_weights_.observe(sums);
  average(step);
  return sums.loss / std::max(sums.count, 1.0);
}

// The mean is over about the last thirtieth of the iterations, which cancels most of their noise.
void PathLearner::average(int step) {
  const float pull = config_.annealed ? static_cast<float>(1 / (1 + 0.03 * step)) : 1;
  const auto follow = [pull](nn::Floats& mean, const nn::Floats& values) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += pull * (values[i] - mean[i]);
  };
  follow(averaged_.parameters.values(), model_.parameters.values());
  follow(averaged_.band_parameters.values(), model_.band_parameters.values());
}

double PathLearner::validate() {
  sums_.resize(windows_.held_out_batches());
  executor_.run(static_cast<int>(sums_.size()), [&](int task, int worker) {
    Workspace& space = workspace(validating_spaces_, worker, averaged_);
    windows_.write_held_out(space.schedule, task);
    space.rollout.forward(space.schedule.assign(space.paths),
                          {.read_after = config_.loss == Loss::paper});
    sums_[task] =
        measure_loss(config_.loss, space.rollout, space.schedule.paths(), model_.shape.coordinates);
  });
  const LossSums sums = total(sums_);
  return sums.loss / std::max(sums.count, 1.0);
}

base::StateViews PathLearner::weights() { return weights_of(averaged_); }

base::StateViews PathLearner::state() {
  base::StateViews views = weights();
  views.add("latest", weights_of(model_));
  views.add("optimiser", optimiser_.state());
  views.add("band_optimiser", band_optimiser_.state());
  views.add("class_errors", class_weights_.state());
  return views;
}

void PathLearner::restored() {
  model_.parameters.refresh();
  model_.band_parameters.refresh();
}

JumpOde PathLearner::model(const base::State& weights) const {
  JumpOde model = averaged_;
  weights_of(model).assign(weights);
  return model;
}

}  // namespace driftline::paths::jump_ode

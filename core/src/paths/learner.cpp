#include "paths/learner.hpp"

#include <numeric>

#include "model/schedule.hpp"
#include "paths/population.hpp"

namespace driftline {
namespace {

// Streams of random numbers.
enum : std::uint8_t { k_order = 11, k_episode, k_dropout };

constexpr double k_band_rate = 5e-3;

JumpOde untrained_model(const Dataset& data, const Recipe& recipe) {
  Scaling scaling = recipe.scaled ? path_scaling(data) : Scaling::identity(data.schema.width());
  Population population = survey_population(data, scaling, recipe.windowed);
  JumpOde model(recipe.shape, recipe.timing, std::move(scaling), std::move(population));
  model.initialise(recipe.seed);
  return model;
}

StateViews weights_of(JumpOde& model) {
  return {model.parameters.values(), model.band_parameters.values()};
}

LossSums total(std::span<const LossSums> parts) {
  LossSums sums;
  for (const LossSums& part : parts) sums.add(part);
  return sums;
}

}  // namespace

PathLearner::PathLearner(const Dataset& data, const Options& options)
    : recipe_(choose_recipe(data, options)),
      model_(untrained_model(data, recipe_)),
      averaged_(model_),
      episodes_(data, recipe_, model_),
      threads_(options.threads),
      optimiser_(model_.parameters, recipe_.optimiser),
      band_optimiser_(model_.band_parameters, {.soap = false, .beta1 = 0.9F}),
      learning_spaces_(threads_.size()),
      validating_spaces_(threads_.size()),
      gradients_(shard_count(recipe_.last_batch), Floats(model_.parameters.values().size())),
      band_gradients_(gradients_.size(), Floats(model_.band_parameters.values().size())),
      order_(episodes_.count()) {}

PathLearner::Workspace& PathLearner::workspace(Workspaces& workspaces, int worker,
                                               const JumpOde& model) {
  if (!workspaces[worker]) {
    workspaces[worker] = std::make_unique<Workspace>(model, episodes_.rows());
  }
  workspaces[worker]->script.clear();
  return *workspaces[worker];
}

// Every episode once an epoch, in an order that follows from the seed and the epoch alone.
void PathLearner::pick_episodes(int step) {
  picked_.resize(recipe_.batch(step));
  std::uint64_t place = recipe_.episodes_before(step);
  for (std::uint32_t& episode : picked_) {
    if (const std::uint64_t epoch = place / order_.size(); epoch != epoch_) {
      epoch_ = epoch;
      std::iota(order_.begin(), order_.end(), 0);
      Random(recipe_.seed, k_order, epoch).shuffle(order_);
    }
    episode = order_[place++ % order_.size()];
  }
}

LossSums PathLearner::learn_shard(int step, int shard, int shards, const PerClass& weights,
                                  Workspace& space) {
  const int batch = static_cast<int>(picked_.size());
  const double progress = static_cast<double>(step) / recipe_.plan.steps;
  for (int i = batch * shard / shards; i < batch * (shard + 1) / shards; ++i) {
    Random random(recipe_.seed, k_episode, step, i);
    episodes_.write(space.script, picked_[i], progress, random);
  }
  const std::span<Lane> lanes = space.script.cast(space.lanes);
  space.rollout.forward(lanes, {.gradient = gradients_[shard].data(),
                                .band_gradient = band_gradients_[shard].data(),
                                .dropout = recipe_.dropout,
                                .fade = recipe_.fade,
                                .seed = Random(recipe_.seed, k_dropout, step, shard).bits(),
                                .read_after = recipe_.loss == Loss::paper});
  const LossSums sums = measure_loss(recipe_.loss, space.rollout, space.script.paths(),
                                     model_.shape.coordinates, &weights);
  space.rollout.backward(lanes);
  return sums;
}

double PathLearner::learn(int step, double caution) {
  pick_episodes(step);
  const int shards = shard_count(static_cast<int>(picked_.size()));
  const PerClass weights = class_weights_.weights(1.F / static_cast<float>(picked_.size()));
  sums_.resize(shards);
  threads_.run(shards, [&](int shard, int worker) {
    sums_[shard] =
        learn_shard(step, shard, shards, weights, workspace(learning_spaces_, worker, model_));
  });
  const LossSums sums = total(sums_);

  const double share = rate_share(step, recipe_.plan.steps);
  const double rate = caution * recipe_.learning_rate * (recipe_.annealed ? share : 1);
  const bool stepped = optimiser_.step(std::span(gradients_).first(shards), rate, threads_);
  band_optimiser_.step(std::span(band_gradients_).first(shards), k_band_rate * share, threads_);
  if (!stepped) return std::numeric_limits<double>::quiet_NaN();
  class_weights_.observe(sums);
  average(step);
  return sums.loss / std::max(sums.count, 1.0);
}

// Over about the last thirtieth of the steps so far, which cancels most of the gradient's noise.
void PathLearner::average(int step) {
  const float pull = recipe_.annealed ? static_cast<float>(1 / (1 + 0.03 * step)) : 1;
  const auto follow = [pull](Floats& mean, const Floats& values) {
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += pull * (values[i] - mean[i]);
  };
  follow(averaged_.parameters.values(), model_.parameters.values());
  follow(averaged_.band_parameters.values(), model_.band_parameters.values());
}

double PathLearner::validate() {
  sums_.resize(episodes_.held_out_batches());
  threads_.run(static_cast<int>(sums_.size()), [&](int task, int worker) {
    Workspace& space = workspace(validating_spaces_, worker, averaged_);
    episodes_.write_held_out(space.script, task);
    space.rollout.forward(space.script.cast(space.lanes),
                          {.read_after = recipe_.loss == Loss::paper});
    sums_[task] =
        measure_loss(recipe_.loss, space.rollout, space.script.paths(), model_.shape.coordinates);
  });
  const LossSums sums = total(sums_);
  return sums.loss / std::max(sums.count, 1.0);
}

StateViews PathLearner::weights() { return weights_of(averaged_); }

StateViews PathLearner::state() {
  StateViews views = weights();
  for (const std::span<float> view : weights_of(model_)) views.push_back(view);
  optimiser_.expose(views);
  band_optimiser_.expose(views);
  views.push_back(class_weights_.state());
  return views;
}

void PathLearner::restored() {
  model_.parameters.refresh();
  model_.band_parameters.refresh();
}

JumpOde PathLearner::model(std::span<const float> weights) const {
  JumpOde model = averaged_;
  unflatten(weights, weights_of(model));
  return model;
}

}  // namespace driftline

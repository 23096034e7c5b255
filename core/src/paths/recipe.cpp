#include "paths/recipe.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "driftline/error.hpp"
#include "model/schedule.hpp"
#include "paths/episodes.hpp"
#include "paths/flow.hpp"
#include "paths/presets.hpp"
#include "paths/survey.hpp"
#include "table/messages.hpp"

namespace driftline {
namespace {

constexpr std::size_t k_few_paths = 8;
constexpr std::size_t k_long_path = 300;  // rows

constexpr int k_many_coordinates = 16;
constexpr double k_gaps_a_horizon = 32;
constexpr double k_fewest_steps_a_horizon = 16;
constexpr double k_usual_steps_a_horizon = 100;
constexpr double k_most_steps_a_horizon = 4000;
constexpr int k_batch_growth = 32;  // two shards, so that two threads stay even
constexpr double k_most_shard_floats = 2.5e8;

double choose_horizon(const Survey& survey, const Options& options, const TimeForm& form,
                      bool long_series) {
  if (!options.horizon) {
    if (!long_series) return survey.span;
    return std::clamp(survey.span / 4, survey.usual_gap, k_gaps_a_horizon * survey.usual_gap);
  }
  if (*options.horizon < survey.usual_gap * 0.999) {
    refuse_option("option horizon is shorter than the usual time between observations, " +
                  format_duration(survey.usual_gap, form) + ", so training would see none");
  }
  return std::min(*options.horizon, survey.span);
}

// The grid's own step where that is affordable, or else a whole multiple or fraction of it.
double choose_step(const Survey& survey, const Options& options, double horizon) {
  if (options.step) {
    if (horizon / *options.step <= k_most_steps_a_horizon && *options.step <= 1e6 * horizon) {
      return *options.step;
    }
    throw Error(ErrorCode::limit,
                "option step must give at most 4,000 steps in a horizon; change step or horizon");
  }
  const double steps = horizon / survey.fine_gap;
  if (steps > 1.3 * k_usual_steps_a_horizon) {
    return steps > 1e4 ? horizon / k_usual_steps_a_horizon
                       : survey.fine_gap * std::ceil(steps / k_usual_steps_a_horizon - 1e-3);
  }
  return survey.fine_gap / std::max(1.0, std::ceil(k_fewest_steps_a_horizon / steps - 1e-3));
}

void choose_timing(Recipe& recipe, const Survey& survey, const Options& options,
                   const TimeForm& form) {
  recipe.split_in_time = survey.paths < k_few_paths;
  const bool long_series = recipe.split_in_time || survey.usual_rows > k_long_path;
  const double horizon = choose_horizon(survey, options, form, long_series);
  recipe.windowed = long_series || survey.span > 4.001 * horizon;

  Timing& timing = recipe.timing;
  timing.step = choose_step(survey, options, horizon);
  timing.reach = std::max(snapped(horizon / timing.step), k_time_slack);
  timing.gap = std::clamp(std::round(16 * survey.usual_gap / timing.step) / 16, 1e-2, 1e6);
  timing.span = recipe.windowed ? 0 : snapped(survey.span / timing.step);
  timing.shared_start = survey.shared_start && !recipe.windowed;
  timing.start = timing.shared_start ? survey.start : 0;
  timing.unit = recipe.scaled ? 1 / timing.reach : timing.step;
  timing.blank_starts = survey.blank_starts;

  recipe.skip_time = options.skip_time.value_or(horizon / 4) / timing.step;
}

Shape choose_shape(const Schema& schema, const Survey& survey, const Options& options,
                   bool scarce) {
  const int d = static_cast<int>(schema.coordinates.size());
  const int wide =
      (d > k_many_coordinates ? 128 : 64) + (options.effort == Effort::thorough ? 32 : 0);
  Shape shape{.architecture = *options.architecture,
              .coordinates = d,
              .covariates = static_cast<int>(schema.covariates.size()),
              .events = static_cast<int>(schema.events.size()),
              .latent = options.latent.value_or(scarce ? 4 : padded(d + 8) - d),  // whole vectors
              .width = options.width.value_or(scarce ? 32 : wide),
              .depth = options.depth.value_or(scarce ? 1 : 3),
              .signature = options.signature.value_or(0),
              .masked = survey.masked};
  shape.feedback = shape.published() && *options.feedback;
  if (shape.state() < d) {
    refuse_option("option latent is " + std::to_string(shape.latent) +
                  ", but must be at least the number of coordinates");
  }
  return shape;
}

void choose_budget(Recipe& recipe, const Survey& survey, const Options& options) {
  struct Budget {
    double steps;
    int first_batch, last_batch;
  };
  constexpr Budget k_budgets[] = {{0.2, 32, 32}, {1, 32, 128}, {3, 64, 256}};
  const Budget budget = k_budgets[static_cast<int>(options.effort)];
  recipe.first_batch = options.batch.value_or(budget.first_batch);
  recipe.last_batch = options.batch.value_or(budget.last_batch);
  // More data can carry more training before the model starts to learn its noise. A path of many
  // coordinates teaches more in each step, and costs more.
  const double most = recipe.shape.coordinates > k_many_coordinates ? 2000 : 12000;
  const double steps = std::clamp(25 * std::sqrt(static_cast<double>(survey.values)), 800., most);
  recipe.plan.steps =
      options.steps.value_or(static_cast<int>(std::max(budget.steps * steps, 400.)));
  recipe.plan.validate_every = std::clamp(recipe.plan.steps / 25, 20, 400);
  if (options.epochs) {
    const double episodes = static_cast<double>(recipe.windowed ? survey.rows : survey.paths);
    const double epoch = std::ceil(episodes * (1 - recipe.holdout) / recipe.last_batch - 1e-6);
    if (epoch * *options.epochs > 1e7) {
      throw Error(ErrorCode::limit, "option epochs gives more than 10 million steps");
    }
    recipe.first_batch = recipe.last_batch;
    recipe.plan.steps = static_cast<int>(epoch) * *options.epochs;
    recipe.plan.validate_every = static_cast<int>(epoch);
  }
  if (recipe.annealed) recipe.plan.tolerance = 0.005;
  if (recipe.annealed && !options.steps && !options.epochs) {
    recipe.plan.patience = recipe.plan.steps / 3;
  }
}

// The backward pass keeps every layer's input for every step of every path in a shard.
void check_memory(const Recipe& recipe, const Survey& survey) {
  const std::vector<int> sizes = Flow::sizes(recipe.shape);
  double floats = 0;
  for (const int size : sizes) floats += 3.0 * padded(size);
  const double ticks = std::max(recipe.timing.span, 3 * recipe.timing.reach) +
                       static_cast<double>(std::min(survey.usual_rows, k_most_episode_rows));
  if (floats * ticks * recipe.last_batch / shard_count(recipe.last_batch) > k_most_shard_floats) {
    throw Error(ErrorCode::limit,
                "a training step would need more than 1 GB a thread; lower batch, width, latent or "
                "horizon, or raise step");
  }
}

}  // namespace

int Recipe::batch(int step) const {
  const int stages = (last_batch - first_batch) / k_batch_growth + 1;
  return first_batch + k_batch_growth * (step / ((plan.steps + stages - 1) / stages));
}

std::uint64_t Recipe::episodes_before(int step) const {
  const int stages = (last_batch - first_batch) / k_batch_growth + 1;
  const int stage_steps = (plan.steps + stages - 1) / stages;
  std::uint64_t episodes = 0;
  for (int from = 0; from < step; from += stage_steps) {
    episodes += std::uint64_t{1} * batch(from) * std::min(stage_steps, step - from);
  }
  return episodes;
}

Recipe choose_recipe(const Dataset& data, Options options) {
  apply_presets(options);
  const Survey survey = survey_paths(data);
  Recipe recipe;
  recipe.scaled = options.preset == Preset::none;
  choose_timing(recipe, survey, options, data.schema.time_form);
  // Windows start anywhere and see no clock, so they make more of the same values.
  const bool scarce = survey.values < (recipe.windowed ? 600 : 3000);
  recipe.shape = choose_shape(data.schema, survey, options, scarce);

  // A thousand paths validate as well as more would.
  const double plenty = recipe.windowed ? 0.1 : 1000 / static_cast<double>(survey.paths);
  recipe.holdout = options.holdout.value_or(std::min(scarce ? 0.2 : 0.1, plenty));
  recipe.skipping = options.skipping.value_or(Skipping::mixed);
  recipe.far_share = scarce ? 1 : 0.2;  // scarce data would overfit before a curriculum ended
  recipe.keep = options.keep.value_or(0.5);
  recipe.seed = options.seed;
  recipe.loss = options.loss.value_or(Loss::squared);
  recipe.dropout =
      static_cast<float>(options.dropout.value_or(scarce && !recipe.windowed ? 0.2 : 0));

  const bool soap = options.optimiser != OptimiserKind::adam;
  recipe.annealed = soap || !recipe.shape.published();
  if (!recipe.shape.published()) {
    recipe.fade = static_cast<float>(std::min(0.05, 5 / recipe.timing.reach));
  }
  // A prior on the weights, which counts for less the more separate stretches of data there are.
  const double stretches =
      recipe.windowed ? static_cast<double>(survey.rows) * recipe.timing.gap / recipe.timing.reach
                      : static_cast<double>(survey.paths);
  recipe.optimiser = {
      .soap = soap,
      .beta1 = 0.9F,
      .beta2 = soap ? 0.99F : 0.999F,
      .weight_decay = static_cast<float>(options.weight_decay.value_or(0.5 / stretches)),
      .clip = recipe.annealed ? 1.3F : 0};
  recipe.learning_rate = options.learning_rate.value_or(5e-3);
  choose_budget(recipe, survey, options);
  check_memory(recipe, survey);
  return recipe;
}

}  // namespace driftline

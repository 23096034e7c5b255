#include "paths/jump_ode/training/config.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/errors.hpp"
#include "driftline/error.hpp"
#include "paths/folds.hpp"
#include "paths/jump_ode/model/components.hpp"
#include "paths/jump_ode/training/presets.hpp"
#include "paths/jump_ode/training/window_sampler.hpp"
#include "training/schedule.hpp"

namespace driftline::paths::jump_ode {
namespace {

constexpr int k_many_coordinates = 16;
constexpr double k_many_rows = 40;
constexpr double k_fewest_steps_a_horizon = 16;
constexpr double k_usual_steps_a_horizon = 100;
constexpr double k_most_steps_a_horizon = 4000;

// A long step still leaves this many in the median gap and in the horizon, and joins at most three.
constexpr double k_steps_a_gap = 1.5;
constexpr double k_fewest_long_steps_a_horizon = 24;
constexpr double k_longest_stride = 3;

constexpr double k_most_adjoint_decay = 0.05;  // With more, a steady oscillation is learned slowly.
constexpr int k_batch_growth = 32;             // The shards stay even.
constexpr double k_most_shard_floats = 2.5e8;

// The solver step is the grid's own where that is affordable, or else a multiple or fraction of it.
double choose_step(const DataStats& stats, const Options& options, double horizon) {
  if (options.step) {
    if (horizon / *options.step <= k_most_steps_a_horizon && *options.step <= 1e6 * horizon) {
      return *options.step;
    }
    throw Error(ErrorCode::limit,
                "`step` must give at most 4,000 solver steps in a horizon; change it or `horizon`");
  }
  const double steps = horizon / stats.fine_gap;
  if (steps > 1.3 * k_usual_steps_a_horizon) {
    return steps > 1e4 ? horizon / k_usual_steps_a_horizon
                       : stats.fine_gap * std::ceil(steps / k_usual_steps_a_horizon - 1e-3);
  }
  return stats.fine_gap / std::max(1.0, std::ceil(k_fewest_steps_a_horizon / steps - 1e-3));
}

// Where observations are sparse, most of the work is in the steps between them. The field learns
// the map over a whole step, and a parabola through it, so a step can be several times as long.
int choose_stride(const DataStats& stats, double step, double horizon) {
  const double most = std::min({stats.median_gap / k_steps_a_gap / step,
                                horizon / k_fewest_long_steps_a_horizon / step, k_longest_stride});
  return std::max(1, static_cast<int>(most + k_time_slack));
}

void choose_timing(TrainingConfig& config, const DataStats& stats, const Options& options,
                   const TimeForm& form) {
  const double horizon = choose_horizon(stats, options, form);
  config.windowed = stats.series() || stats.span > 4.001 * horizon;

  Timing& timing = config.timing;
  timing.step = choose_step(stats, options, horizon);
  const bool filters = options.architecture == Architecture::filter;
  const int stride = filters && !options.step ? choose_stride(stats, timing.step, horizon) : 1;
  timing.step *= stride;
  config.most_adjoint_decay = filters ? k_most_adjoint_decay * stride : 0;
  timing.horizon_steps = std::max(snapped(horizon / timing.step), k_time_slack);
  timing.gap = std::clamp(std::round(16 * stats.usual_gap / timing.step) / 16, 1e-2, 1e6);
  timing.span = config.windowed ? 0 : snapped(stats.span / timing.step);
  timing.shared_start = stats.shared_start && !config.windowed;
  timing.start = timing.shared_start ? stats.start : 0;
  timing.unit = config.scaled ? 1 / timing.horizon_steps : timing.step;
  timing.blank_starts = stats.blank_starts;

  config.skip_time = options.skip_time.value_or(horizon / 4) / timing.step;
}

Shape choose_shape(const table::Schema& schema, const DataStats& stats, const Options& options,
                   bool scarce) {
  const int d = static_cast<int>(schema.coordinates.size());
  const int wide =
      (d > k_many_coordinates ? 128 : 64) + (options.effort == Effort::thorough ? 32 : 0);
  Shape shape{.architecture = *options.architecture,
              .coordinates = d,
              .covariates = static_cast<int>(schema.covariates.size()),
              .events = static_cast<int>(schema.events.size()),
              // The state fills whole vectors.
              .latent = options.latent.value_or(scarce ? 4 : nn::padded(d + 8) - d),
              .width = options.width.value_or(scarce ? 32 : wide),
              .depth = options.depth.value_or(scarce ? 1 : 3),
              .signature = options.signature.value_or(0),
              .masked = stats.masked};
  shape.feedback = shape.architecture == Architecture::published && *options.feedback;
  if (shape.state() < d) {
    base::refuse_option("`latent` is " + std::to_string(shape.latent) +
                        ", but must be at least the number of coordinates");
  }
  return shape;
}

void choose_budget(TrainingConfig& config, const DataStats& stats, const Options& options) {
  struct Budget {
    double steps;
    int first_batch, last_batch;
  };
  constexpr Budget k_budgets[] = {{0.2, 32, 32}, {1, 32, 128}, {3, 64, 256}};
  const Budget budget = k_budgets[static_cast<int>(options.effort)];
  config.first_batch = options.batch.value_or(budget.first_batch);
  // A window of many rows gives a steadier gradient by itself, so half as many will do.
  const double rows = config.windowed ? 1.5 * config.timing.horizon_steps / config.timing.gap
                                      : static_cast<double>(stats.usual_rows);
  config.last_batch = options.batch.value_or(
      std::max(budget.first_batch, budget.last_batch / (rows > k_many_rows ? 2 : 1)));
  // More data can carry more training before the model starts to learn its noise. A path of many
  // coordinates teaches more in each step, and costs more.
  const double most = config.shape.coordinates > k_many_coordinates ? 2000 : 12000;
  const double steps = std::clamp(25 * std::sqrt(static_cast<double>(stats.values)), 800., most);
  config.plan.steps =
      options.steps.value_or(static_cast<int>(std::max(budget.steps * steps, 400.)));
  config.plan.validate_every = std::clamp(config.plan.steps / 25, 20, 400);
  if (options.epochs) {
    const double windows = static_cast<double>(config.windowed ? stats.rows : stats.paths);
    const double epoch =
        std::ceil(windows * (1 - options.holdout.value_or(0.1)) / config.last_batch - 1e-6);
    if (epoch * *options.epochs > 1e7) {
      throw Error(ErrorCode::limit, "`epochs` gives more than 10 million iterations");
    }
    config.epochs = *options.epochs;
    config.first_batch = config.last_batch;
    config.plan.steps = static_cast<int>(epoch) * *options.epochs;
    config.plan.validate_every = static_cast<int>(epoch);
  }
  // The bands have few weights, which settle long before those of the mean.
  config.band_stride = std::clamp(config.plan.steps / 1500, 1, 4);
  if (config.annealed) config.plan.tolerance = 0.005;
  if (config.annealed && !options.steps && !options.epochs) {
    config.plan.patience = config.plan.steps / 3;
    // Before that, the loss may be level only because the long forecasts are not yet trained.
    if (options.effort != Effort::thorough) {
      config.plan.plateau_from = std::max(config.plan.steps / 7, 500);
    }
  }
}

// The backward pass keeps every layer's input for every step of every path in a shard.
void check_memory(const TrainingConfig& config, const DataStats& stats) {
  const std::vector<int> sizes = components(config.shape).sizes(config.shape).field;
  double floats = 0;
  for (const int size : sizes) floats += 3.0 * nn::padded(size);
  const double ticks = std::max(config.timing.span, 3 * config.timing.horizon_steps) +
                       static_cast<double>(std::min(stats.usual_rows, k_most_window_rows));
  if (floats * ticks * config.last_batch /
          training::shard_count(config.last_batch, k_fewest_shard_paths) >
      k_most_shard_floats) {
    throw Error(ErrorCode::limit,
                "an iteration would need more than 1 GB a thread; lower `batch`, `width`, `latent` "
                "or `horizon`, or raise `step`");
  }
}

}  // namespace

// The paper's chance is 1 - epoch / 100. A shorter training than its own would never reach 0, so
// there the chance falls over the first half.
double TrainingConfig::falling_keep(double progress) const {
  constexpr double k_falling_epochs = 100;
  const double fallen =
      epochs > 0 ? std::floor(progress * epochs + 1e-9) / std::min(k_falling_epochs, epochs / 2.0)
                 : 2 * progress;
  return std::max(0.0, 1 - fallen);
}

int TrainingConfig::batch(int step) const {
  const int stages = (last_batch - first_batch) / k_batch_growth + 1;
  return first_batch + k_batch_growth * (step / ((plan.steps + stages - 1) / stages));
}

std::uint64_t TrainingConfig::windows_before(int step) const {
  const int stages = (last_batch - first_batch) / k_batch_growth + 1;
  const int stage_steps = (plan.steps + stages - 1) / stages;
  std::uint64_t windows = 0;
  for (int from = 0; from < step; from += stage_steps) {
    windows += std::uint64_t{1} * batch(from) * std::min(stage_steps, step - from);
  }
  return windows;
}

TrainingConfig choose_config(const table::Schema& schema, const DataStats& stats, Options options) {
  apply_presets(options);
  TrainingConfig config;
  config.scaled = options.preset == Preset::none;
  choose_timing(config, stats, options, schema.time_form);
  // Windows start anywhere and see no clock, so they make more of the same values.
  const bool scarce = stats.values < (config.windowed ? 600 : 3000);
  config.shape = choose_shape(schema, stats, options, scarce);
  // A curvature is learned only from observations that lie inside a step.
  config.shape.curved = config.shape.architecture == Architecture::filter &&
                        config.timing.step > 1.5 * stats.fine_gap;

  config.skipping = options.skipping.value_or(Skipping::mixed);
  // A row that lacks coordinates does not fix the state, so little is learned from it alone.
  config.start_share = stats.masked && !scarce ? 0.15 : 0.45;
  config.far_share = scarce ? 1 : 0.2;  // Scarce data would overfit before a curriculum ended.
  config.keep = options.keep.value_or(0.5);
  config.seed = options.seed;
  config.loss = options.loss.value_or(Loss::squared);
  config.dropout =
      static_cast<float>(options.dropout.value_or(scarce && !config.windowed ? 0.2 : 0));

  const bool filters = config.shape.architecture == Architecture::filter;
  const bool soap = options.optimiser != OptimiserKind::adam;
  config.annealed = soap || filters;
  // Weight decay is a prior, which counts for less the more separate stretches of data there are.
  const double stretches = config.windowed ? static_cast<double>(stats.rows) * config.timing.gap /
                                                 config.timing.horizon_steps
                                           : static_cast<double>(stats.paths);
  config.optimiser = {
      .soap = soap,
      .beta1 = 0.9F,
      .beta2 = soap ? 0.99F : 0.999F,
      .weight_decay = static_cast<float>(options.weight_decay.value_or(0.5 / stretches)),
      .clip = config.annealed ? 1.3F : 0};
  config.learning_rate = options.learning_rate.value_or(5e-3);
  choose_budget(config, stats, options);
  check_memory(config, stats);
  return config;
}

}  // namespace driftline::paths::jump_ode

#include "paths/jump_ode/training/window_sampler.hpp"

#include <limits>
#include <numeric>

#include "base/errors.hpp"

namespace driftline::paths::jump_ode {
namespace {

constexpr double k_never = std::numeric_limits<double>::infinity();

constexpr int k_held_out_batch = 32;

// Each use of random numbers has its own stream.
enum : std::uint8_t { k_held_out = 2 };

}  // namespace

WindowSampler::WindowSampler(const table::Dataset& data, const TrainingConfig& config,
                             const Fold& fold, const JumpOde& model)
    : config_(config),
      timing_(config.timing),
      rows_(model.shape, model.scaling, data),
      times_(data.times) {
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const std::size_t first = data.starts[path];
    const std::size_t middle = fold.training_ends[path];
    add_openings(training_, first, middle);
    // The last training row may be an input to a held-out window, but is never scored there.
    add_openings(held_out_, std::max(middle, first + 1) - 1, data.starts[path + 1]);
  }
  // A table that is too small to split is validated on the rows that train.
  if (held_out_.empty() || training_.empty()) {
    training_.clear();
    for (std::size_t path = 0; path < data.groups(); ++path) {
      add_openings(training_, data.starts[path], data.starts[path + 1]);
    }
    held_out_ = training_;
  }
  if (training_.empty()) {
    base::refuse_table("no measurement follows another record of its path within the horizon");
  }
  base::Random random(config.seed, k_held_out);
  random.shuffle(held_out_);
  // With few paths, each is validated several times, cut at different places.
  const std::size_t wanted = config.skipping == Skipping::mixed
                                 ? std::clamp<std::size_t>(4 * held_out_.size(), 64, 1024)
                                 : std::min<std::size_t>(held_out_.size(), 4096);
  held_out_count_ = static_cast<int>(wanted);
}

void WindowSampler::add_openings(std::vector<Opening>& to, std::size_t first,
                                 std::size_t end) const {
  const double longest = (config_.windowed ? timing_.horizon_steps : timing_.span) + k_time_slack;
  std::size_t next_measured = first;
  for (std::size_t row = first; row < end; ++row) {
    const Content& content = rows_.content(row);
    if (!content.measured &&
        !(timing_.blank_starts && (content.events || content.new_covariates))) {
      continue;
    }
    while (next_measured < end &&
           (next_measured <= row || !rows_.content(next_measured).measured)) {
      ++next_measured;
    }
    if (next_measured == end) return;
    if (steps_between(row, next_measured) > longest) continue;
    to.push_back({static_cast<std::uint32_t>(row), static_cast<std::uint32_t>(end)});
    if (!config_.windowed) return;
  }
}

// A model trained without inputs forgets how to use them, and one trained with all of them never
// looks far ahead, so every batch mixes both. Most blind stretches start short, because the
// gradient of a long one is noise until the short ones are right.
WindowSampler::Plan WindowSampler::mixed_plan(Opening opening, double progress,
                                              base::Random& random) const {
  const bool far = random.uniform() < config_.far_share;
  const double grown = far ? 1 : std::pow(std::min(1.0, progress / 0.9), 1.5);
  Plan plan;
  plan.blind = std::min(timing_.gap + grown * timing_.horizon_steps, timing_.horizon_steps);
  if (random.uniform() < 0.3) plan.keep = 0.2 + 0.8 * random.uniform();
  plan.hide_first = config_.shape.events > 0 && random.uniform() < 0.1;
  const double draw = random.uniform();
  if (config_.windowed) {
    // Most histories are short, which is cheap, and some last over two horizons.
    plan.cut =
        std::max(timing_.horizon_steps, 8 * timing_.gap) * (0.5 * draw + 2 * std::pow(draw, 5));
    plan.length = plan.cut + std::max(plan.blind, timing_.horizon_steps / 4);
    return plan;
  }
  // Some see the first row alone, 20% see all, and the others see up to a random row.
  const double share =
      std::clamp((draw - config_.start_share) / (0.8 - config_.start_share), 0.0, 1.0);
  const auto rows = static_cast<std::size_t>(std::ceil(share * (opening.end - opening.first - 1)));
  plan.cut = steps_between(opening.first, opening.first + rows) + k_time_slack;
  plan.length = timing_.span;
  // Users' paths may start late. One with events may not, since those before would be unknown.
  if (config_.shape.events == 0 && random.uniform() < 0.05) {
    plan.unseen_rows = random.below((opening.end - opening.first + 1) / 2);
  }
  return plan;
}

WindowSampler::Plan WindowSampler::plain_plan(Skipping skipping, double progress) const {
  Plan plan{.cut = k_never, .length = config_.windowed ? timing_.horizon_steps : timing_.span};
  if (skipping == Skipping::all) plan.keep = 0;
  if (skipping == Skipping::fixed) plan.keep = config_.keep;
  if (skipping == Skipping::increasing) plan.keep = config_.falling_keep(progress);
  if (skipping == Skipping::exponential) {
    plan.cut = 0;
    plan.blind = config_.skip_time;
    plan.random_blind = true;
  }
  return plan;
}

void WindowSampler::write(Schedule& schedule, std::size_t index, double progress,
                          base::Random& random) const {
  const bool mixed = config_.skipping == Skipping::mixed;
  write(schedule, training_[index],
        mixed ? mixed_plan(training_[index], progress, random)
              : plain_plan(config_.skipping, progress),
        random);
}

int WindowSampler::held_out_batches() const {
  return (held_out_count_ + k_held_out_batch - 1) / k_held_out_batch;
}

void WindowSampler::write_held_out(Schedule& schedule, int batch) const {
  schedule.clear();
  const int first = batch * k_held_out_batch;
  for (int index = first; index < std::min(held_out_count_, first + k_held_out_batch); ++index) {
    base::Random random(config_.seed, k_held_out, index);
    const Opening opening = held_out_[index % held_out_.size()];
    Plan plan = plain_plan(Skipping::all, 1);
    if (config_.skipping == Skipping::mixed) {
      plan = mixed_plan(opening, 1, random);
      plan.hide_first = false;
      plan.keep = 1;
    }
    write(schedule, opening, plan, random);
  }
}

void WindowSampler::write(Schedule& schedule, Opening opening, const Plan& plan,
                          base::Random& random) const {
  const auto next_blind = [&] {
    return plan.blind * (plan.random_blind ? random.exponential() : 1);
  };
  const std::size_t first = opening.first + plan.unseen_rows;
  schedule.begin(timing_.origin(times_[opening.first]));
  schedule.add_row(times_[first], first, {.input = !plan.hide_first});
  double blind_until = steps_between(opening.first, first) + next_blind();
  const std::size_t end = std::min<std::size_t>(opening.end, first + k_most_window_rows);
  for (std::size_t row = first + 1; row < end; ++row) {
    const double time = steps_between(opening.first, row);
    if (time > plan.length + k_time_slack) break;
    const bool input =
        time <= plan.cut ? random.uniform() < plan.keep : time > blind_until + k_time_slack;
    if (input && rows_.content(row).measured) blind_until = time + next_blind();
    schedule.add_row(times_[row], row, {.input = input, .reported = schedule.started()});
  }
}

}  // namespace driftline::paths::jump_ode

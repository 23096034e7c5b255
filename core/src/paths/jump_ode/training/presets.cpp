#include "paths/jump_ode/training/presets.hpp"

#include "base/errors.hpp"

namespace driftline::paths::jump_ode {
namespace {

template <class T>
void fill(std::optional<T>& field, std::type_identity_t<T> value) {
  if (!field) field = value;
}

void require(bool holds, const char* message) {
  if (!holds) base::refuse_option(message);
}

void fill_published(Options& options) {
  const bool pendulum = options.preset == Preset::paper_pendulum;
  const Variant variant = options.variant.value_or(Variant::n_of_iis);
  fill(options.feedback,
       variant == Variant::n_of || variant == Variant::n_of_is || variant == Variant::n_of_iis);
  fill(options.skipping, variant == Variant::n || variant == Variant::n_of ? Skipping::none
                         : variant == Variant::n_is || variant == Variant::n_of_is
                             ? Skipping::all
                             : Skipping::increasing);
  fill(options.latent, pendulum ? 400 : 100);
  fill(options.width, pendulum ? 200 : 100);
  fill(options.signature, options.preset == Preset::paper_gbm ? 3 : 0);
  fill(options.depth, 1);
  fill(options.loss, Loss::paper);
  fill(options.dropout, 0.1);
  fill(options.optimiser, OptimiserKind::adam);
  fill(options.learning_rate, 1e-3);
  fill(options.weight_decay, 5e-4);
  fill(options.batch, 200);
  fill(options.holdout, 0.2);
  if (options.preset != Preset::none && !options.steps) fill(options.epochs, 200);
}

}  // namespace

void apply_presets(Options& options) {
  require(!options.steps || !options.epochs, "`steps` and `epochs` cannot both be given");
  if (options.keep) fill(options.skipping, Skipping::fixed);
  if (options.skip_time) fill(options.skipping, Skipping::exponential);
  require(!options.keep || options.skipping == Skipping::fixed, "`keep` needs `skipping=fixed`");
  require(!options.skip_time || options.skipping == Skipping::exponential,
          "`skip_time` needs `skipping=exponential`");

  const bool from_paper = options.preset != Preset::none || options.variant;
  fill(options.architecture, from_paper ? Architecture::published : Architecture::filter);
  if (from_paper || options.architecture == Architecture::published) fill_published(options);
  require(options.architecture == Architecture::published || options.feedback.value_or(true),
          "`feedback=false` needs `architecture=published`: the filter's state is its forecast");
}

}  // namespace driftline::paths::jump_ode

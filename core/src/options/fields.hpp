#pragma once

#include <initializer_list>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "driftline/model.hpp"
#include "driftline/options.hpp"
#include "driftline/systems.hpp"

namespace driftline::options {

// A rule has the numbers that a field allows, or the names of an enumeration's values in order.
struct Rule {
  double least = 0;
  double most = std::numeric_limits<double>::max();
  bool above_least = false;
  std::vector<std::string_view> names;
  bool is_duration = false;  // The value may have a unit, as in "7d".
};

inline Rule positive(double most = std::numeric_limits<double>::max()) { return {0, most, true}; }
inline Rule any_number() { return {-Rule{}.most}; }
inline Rule duration() { return {.above_least = true, .is_duration = true}; }
inline Rule one_of(std::initializer_list<std::string_view> names) { return {.names = names}; }
inline Rule growth_modes() { return one_of({"auto", "learned", "none"}); }

template <class T, class Plain>
concept Of = std::is_same_v<std::remove_const_t<T>, Plain>;

// Each of these calls `visit(name, field, rule)`. They are the one list of options, from which
// parsing, validation, saving and the check of the TypeScript types all follow.

template <class O, class Visit>
void each_reading_field(O& o, Visit visit) {
  visit("id", o.table.id, Rule{});
  visit("time", o.table.time, Rule{});
  visit("columns", o.table.columns, Rule{});
  visit("covariates", o.table.covariates, Rule{});
  visit("events", o.table.events, Rule{});
  visit("missing", o.table.missing, Rule{});
  visit("kind", o.table.kind, one_of({"paths", "snapshots"}));
  visit("variable", o.table.variable, Rule{});
  visit("value", o.table.value, Rule{});
  visit("real", o.table.real, any_number());
  visit("date_order", o.table.date_order, one_of({"day-first", "month-first"}));
  visit("decimal", o.table.decimal, one_of({"point", "comma"}));
  visit("header", o.table.header, Rule{1, 1e6});
  visit("time_format", o.table.time_format, Rule{});
  visit("encoding", o.table.encoding, Rule{});
  visit("growth_column", o.table.growth, Rule{});
}

template <class O, class Visit>
void each_shared_field(O& o, Visit visit) {
  visit("seed", o.seed, Rule{});
  visit("effort", o.effort, one_of({"quick", "standard", "thorough"}));
  visit("steps", o.steps, Rule{1, 1e7});
  visit("batch", o.batch, Rule{1, 16384});
  visit("learning_rate", o.learning_rate, positive(1e3));
  visit("optimiser", o.optimiser, one_of({"soap", "adam"}));
  visit("weight_decay", o.weight_decay, Rule{0, 1});
  visit("holdout", o.holdout, Rule{0, 0.9});
  visit("step", o.step, duration());
  visit("width", o.width, Rule{1, 2048});
  visit("depth", o.depth, Rule{1, 8});
  visit("domain", o.domain, one_of({"real", "positive", "count", "share", "binary"}));
}

template <class O, class Visit>
void each_path_field(O& o, Visit visit) {
  visit("model", o.model, one_of({"auto", "linear", "jump-ode", "sde"}));
  visit("preset", o.preset, one_of({"none", "paper-pendulum", "paper-gbm"}));
  visit("variant", o.variant, one_of({"N", "N-OF", "N-IS", "N-OF-IS", "N-IIS", "N-OF-IIS"}));
  visit("horizon", o.horizon, duration());
  visit("architecture", o.architecture, one_of({"filter", "published"}));
  visit("latent", o.latent, Rule{0, 2048});
  visit("feedback", o.feedback, Rule{});
  visit("signature", o.signature, Rule{0, 16});
  visit("loss", o.loss, one_of({"squared", "paper"}));
  visit("dropout", o.dropout, Rule{0, 0.9});
  visit("skipping", o.skipping,
        one_of({"mixed", "none", "all", "fixed", "increasing", "exponential"}));
  visit("keep", o.keep, Rule{0, 1});
  visit("skip_time", o.skip_time, duration());
  visit("epochs", o.epochs, Rule{1, 1e6});
}

template <class O, class Visit>
void each_snapshot_field(O& o, Visit visit) {
  visit("method", o.method, one_of({"match", "weak-form"}));
  visit("drift", o.drift, one_of({"affine", "polynomial", "network"}));
  visit("degree", o.degree, Rule{1, 5});
  visit("time_dependent", o.time_dependent, Rule{});
  visit("sigma", o.sigma, Rule{});
  visit("form", o.form, one_of({"one-step", "many-steps"}));
  visit("critic_steps", o.critic_steps, Rule{1, 100});
  visit("quadrature", o.quadrature, Rule{0, 10000});
  visit("growth", o.growth, growth_modes());
}

template <class O, class Visit>
void each_model_field(O& o, Visit visit) {
  each_shared_field(o, visit);
  each_path_field(o, visit);
  each_snapshot_field(o, visit);
}

template <Of<Options> O, class Visit>
void each_field(O& o, Visit visit) {
  each_reading_field(o, visit);
  visit("threads", o.threads, Rule{0, 1024});
  each_model_field(o, visit);
}

// Forecasts, evaluations and fates share these.
template <class O, class Visit>
void each_request_field(O& o, Visit visit) {
  each_reading_field(o, visit);
  visit("until", o.until, any_number());
  visit("seed", o.seed, Rule{});
  visit("threads", o.threads, Rule{0, 1024});
}

template <Of<ForecastOptions> O, class Visit>
void each_field(O& o, Visit visit) {
  each_request_field(o, visit);
  visit("times", o.times, any_number());
  visit("ahead", o.ahead, Rule{});
  visit("level", o.level, positive(1));
  visit("quantiles", o.quantiles, positive(1));
  visit("draws", o.draws, Rule{1, 1e8});
}

template <Of<EvaluateOptions> O, class Visit>
void each_field(O& o, Visit visit) {
  each_request_field(o, visit);
  visit("truth", o.truth, Rule{});
  visit("rows", o.rows, Rule{});
}

template <Of<FateOptions> O, class Visit>
void each_field(O& o, Visit visit) {
  each_request_field(o, visit);
  visit("label", o.label, Rule{});
  visit("times", o.times, any_number());
}

template <Of<CrossValidateOptions> O, class Visit>
void each_field(O& o, Visit visit) {
  visit("folds", o.folds, Rule{2, 1000});
  visit("until", o.until, any_number());
  visit("rows", o.rows, Rule{});
}

template <Of<SimulateOptions> O, class Visit>
void each_field(O& o, Visit visit) {
  visit("count", o.count, Rule{1, 2e9});
  visit("observe", o.observe, Rule{0, 1});
  visit("times", o.times, any_number());
  visit("start", o.start, any_number());
  visit("seed", o.seed, Rule{});
  visit("threads", o.threads, Rule{0, 1024});
}

}  // namespace driftline::options

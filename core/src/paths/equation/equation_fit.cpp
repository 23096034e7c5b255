#include "paths/equation/equation_fit.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "paths/equation/equation_model.hpp"
#include "paths/equation/search.hpp"
#include "sde/families.hpp"

namespace driftline::paths::equation {
namespace {

using Stage = Search::Stage;

// Progress counts each stage of each search as this many steps, though most end sooner.
constexpr int k_steps_a_stage = 20;
constexpr int k_most_coefficients = 400;
constexpr std::size_t k_fewest_changes = 10;

// A try needs this many rows, and a drift that can be nonlinear.
constexpr std::size_t k_fewest_rows_to_try = 200;
// It may cost about a tenth of a second on a small table, and under a second on a large one.
constexpr double k_least_cost = 4e6;
constexpr double k_cost_a_value = 4000;
constexpr double k_most_cost = 3e7;
// It goes on if the drift has at most this many terms for each coordinate, as a denser polynomial
// only imitates some other function, and if its nonlinear ones are worth five standard errors.
constexpr int k_most_terms = 4;
constexpr double k_clear_gain = 25;
constexpr int k_rounds_to_thin_out = 4;
// With this many values of one coordinate, even an affine drift pays, as the noise gets its true
// form.
constexpr std::size_t k_values_to_show_noise = 5000;
// From about this many, the search sees only a sample, and a network that sees all does better.
constexpr std::size_t k_most_values_searched = 250000;
// A drift that needs more solver steps than this is too fast for the gaps to show it.
constexpr double k_most_steps_a_gap = 16;
constexpr double k_most_steps_a_lead = 4096;  // Longer forecasts would make validation slow.

// Early rounds get some `leeway`, as their terms stand in for those not yet found.
bool is_unwieldy(const Equation& equation, int leeway) {
  return std::ssize(SparseDrift(equation).drift) > leeway * k_most_terms * equation.dimension() ||
         equation.step * k_most_steps_a_gap * leeway < 1;
}

double longest_lead(const table::Dataset& data, double horizon) {
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path] + 1; row < data.starts[path + 1]; ++row) {
      horizon = std::max(horizon, data.times[row] - data.times[row - 1]);
    }
  }
  return horizon;
}

bool is_promising(const Estimate& estimate, const Problem& problem) {
  const Equation& equation = estimate.equation();
  const bool bends = equation.nonlinear() && estimate.nonlinear_gain() > k_clear_gain;
  const bool shows_noise = equation.dimension() == 1 &&
                           problem.stats.values >= k_values_to_show_noise &&
                           problem.stats.values < k_most_values_searched;
  return (bends || shows_noise) && !is_unwieldy(equation, 1) &&
         longest_lead(problem.data, problem.horizon) <
             k_most_steps_a_lead * equation.step * equation.time_unit;
}

// Searches each fold's training rows in turn, and then all rows.
class EquationFit final : public Candidate {
 public:
  EquationFit(Problem problem, const std::vector<Fold>& folds, std::vector<ChangeLimit> limits,
              bool only_a_try)
      : problem_(std::move(problem)),
        folds_(folds),
        limits_(std::move(limits)),
        only_a_try_(only_a_try) {
    searches_.emplace_back(problem_, folds.front());
  }

  bool step() override {
    if (ended_) return false;
    ++work_;
    Search& search = searches_.back();
    const bool on_trial = only_a_try_ && searches_.size() == 1;
    const Equation& equation = search.estimate().equation();
    const bool going = search.step();
    if (going) {
      progress_ = std::min(progress_ + 1, (stages_done_ + 1) * k_steps_a_stage - 1);
      const double most_cost = std::min(
          k_least_cost + k_cost_a_value * static_cast<double>(problem_.stats.values), k_most_cost);
      gave_up_ =
          on_trial && (search.cost() > most_cost ||
                       is_unwieldy(equation, search.rounds() < k_rounds_to_thin_out ? 2 : 1));
    } else {
      progress_ = ++stages_done_ * k_steps_a_stage;
      gave_up_ = on_trial && !is_promising(search.estimate(), problem_);
      if (!gave_up_) start_next_stage();
    }
    ended_ |= gave_up_;
    return !ended_;
  }

  [[nodiscard]] Progress progress() const override {
    const int steps = (2 * static_cast<int>(folds_.size()) + 3) * k_steps_a_stage;
    const Estimate& estimate = searches_.back().estimate();
    return {ended_ ? steps : progress_, steps,
            estimate.deviance() / 2 / std::max(estimate.count(), 1.0)};
  }

  [[nodiscard]] Summary summary() const override {
    const bool learned = only_a_try_ ? ended_ && !gave_up_ : work_ > 0;
    return {.best_step = learned ? progress().step : 0,
            .stopped = "the likelihood stopped improving"};
  }

  // Before a fold's turn has come, it borrows the latest equation.
  [[nodiscard]] PathModels fold_models(bool /*draft*/) override {
    PathModels models;
    for (std::size_t i = 0; i < folds_.size(); ++i) {
      models.push_back(model_of(searches_[std::min(i, searches_.size() - 1)]));
    }
    return models;
  }

  [[nodiscard]] PathModels final_models(bool /*draft*/) override {
    const bool mature = searches_.back().stage() != Stage::rough;
    return {model_of(mature ? searches_.back() : searches_.front())};
  }

  // The fit is short and depends on the table alone, so a resumed one does its work again.
  void save(storage::ModelFile& checkpoint) override { checkpoint.set_number("work", work_); }

  void load(const storage::ModelFile& checkpoint) override {
    const double work = checkpoint.number("work", 0, 1e6);
    searches_.assign(1, Search(problem_, folds_.front()));
    work_ = progress_ = stages_done_ = 0;
    ended_ = gave_up_ = false;
    while (work_ < work && step()) {
    }
  }

 private:
  void start_next_stage() {
    Search& search = searches_.back();
    const bool last = searches_.size() > folds_.size();
    if (search.stage() == Stage::rough) return search.start(Stage::wide);
    if (last) {
      ended_ = search.stage() == Stage::full || !search.thinned();
      if (!ended_) search.start(Stage::full);
    } else if (searches_.size() < folds_.size()) {
      searches_.emplace_back(problem_, folds_[searches_.size()]);
    } else if (search.thinned()) {
      // A fold that had more rows than it could use is as good a start as all rows would give.
      searches_.push_back(Search(search));
      searches_.back().widen_to(Fold::training_on_all(problem_.data));
      searches_.back().start(Stage::full);
    } else {
      searches_.emplace_back(problem_, Fold::training_on_all(problem_.data));
    }
  }

  [[nodiscard]] std::shared_ptr<const PathModel> model_of(const Search& search) const {
    return std::make_shared<EquationModel>(search.estimate().equation(), limits_);
  }

  Problem problem_;
  const std::vector<Fold>& folds_;
  std::vector<ChangeLimit> limits_;
  bool only_a_try_;
  std::vector<Search> searches_;
  int work_ = 0;  // This counts the calls of `step`.
  int progress_ = 0;
  int stages_done_ = 0;
  bool ended_ = false;
  bool gave_up_ = false;
};

// Says why an equation cannot serve the table, or nothing if it can.
std::string obstacle(const table::Schema& schema, const DataStats& stats,
                     const std::vector<Domain>& domains) {
  if (!schema.events.empty()) {
    return "takes no `events`, and the table has " + base::in_quotes(schema.events);
  }
  if (!schema.covariates.empty()) {
    return "takes no covariates, and the table has " + base::in_quotes(schema.covariates) +
           "; leave them out with an empty `covariates`";
  }
  if (domains.size() > k_most_coordinates) {
    return "takes at most " + std::to_string(k_most_coordinates) +
           " coordinates, and the table has " + std::to_string(domains.size()) +
           "; choose some with `columns`";
  }
  for (std::size_t c = 0; c < domains.size(); ++c) {
    if (domains[c] == Domain::binary) {
      return "needs values that move continuously, and " + base::in_quotes(schema.coordinates[c]) +
             " is yes or no; leave it out of `columns`";
    }
  }
  if (stats.values < (stats.paths + k_fewest_changes) * domains.size()) {
    return "needs at least " + std::to_string(k_fewest_changes) +
           " values of each coordinate after the first in each path; try `model=linear`";
  }
  return "";
}

}  // namespace

std::unique_ptr<Candidate> fit_equation(const table::Dataset& data, const DataStats& stats,
                                        const std::vector<Fold>& folds, std::vector<Domain> domains,
                                        std::vector<ChangeLimit> limits, const Options& options,
                                        base::Executor& executor) {
  const bool only_a_try = options.model != ModelType::sde;
  if (const std::string cause = obstacle(data.schema, stats, domains); !cause.empty()) {
    if (only_a_try) return nullptr;
    base::refuse_option("`model=sde` " + cause);
  }
  const auto dimension = static_cast<int>(domains.size());
  const int degree = options.degree.value_or(sde::affordable_degree(dimension));
  if (only_a_try && (degree == 1 || stats.rows < k_fewest_rows_to_try)) return nullptr;
  base::require_within((sde::list_monomials(dimension, degree).size() + dimension + 1) * dimension,
                       k_most_coefficients, "coefficients to choose from at this `degree`");
  return std::make_unique<EquationFit>(
      Problem{data, stats, std::move(domains), degree,
              choose_horizon(stats, options, data.schema.time_form), executor},
      folds, std::move(limits), only_a_try);
}

}  // namespace driftline::paths::equation

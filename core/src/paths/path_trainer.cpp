#include "paths/path_trainer.hpp"

#include <algorithm>

#include "options/options.hpp"
#include "paths/blend/validation.hpp"
#include "paths/equation/equation_fit.hpp"
#include "paths/equation/equation_model.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "paths/forecast/path_scores.hpp"
#include "paths/jump_ode/jump_ode_fit.hpp"
#include "paths/linear/linear_fit.hpp"
#include "paths/wild_values.hpp"

namespace driftline::paths {
namespace {

constexpr int k_most_folds = 5;
constexpr double k_as_good = 1.002;  // Two models that are both right differ by about this ratio.
constexpr int k_linear_iterations = 60;
constexpr std::size_t k_all = std::numeric_limits<std::size_t>::max();
constexpr std::size_t k_draft_queries = 32;

// A linear model that is only validated, or has no weight, sees about this many values in all.
constexpr std::size_t k_sampled_values = 60000;

// No network comes near this share of the linear model's held-out squared error.
constexpr double k_exact_ratio = 1e-6;

// Beside a short training that the user sized, the linear model's fit is short too.
int linear_iterations(const Options& options) {
  return std::min(k_linear_iterations, options.steps ? *options.steps / 20 : k_linear_iterations);
}

class PathTrainer final : public training::Trainer {
 public:
  PathTrainer(table::Dataset data, const training::Origin& origin, base::Executor& executor)
      : origin_(origin),
        type_(options::model_type(origin.options)),
        executor_(executor),
        data_(std::move(data)) {
    const Options& options = origin_.options;
    std::vector<ChangeLimit> limits(data_.schema.coordinates.size());
    if (!jump_ode::follows_paper(options)) {
      limits = find_change_limits(data_);
      caveats_.wild = remove_wild_values(data_, limits);
    }
    stats_ = summarise_paths(data_);
    const std::vector<Domain> domains = training::find_domains(data_, options);
    profile_ = Profile::of(data_, domains, stats_,
                           choose_horizon(stats_, options, data_.schema.time_form));
    folds_ = choose_folds(data_, stats_, options, type_ == ModelType::automatic ? k_most_folds : 1);
    if (type_ == ModelType::automatic || type_ == ModelType::sde) {
      auto fit = equation::fit_equation(data_, stats_, folds_, domains, limits, options, executor);
      if (fit) candidates_.push_back(std::move(fit));
    }
    if (type_ == ModelType::automatic || type_ == ModelType::jump_ode) {
      candidates_.push_back(jump_ode::fit_jump_ode(data_, folds_, limits, options, executor));
    }
    linear_fit_.emplace(data_, stats_, domains, linear_iterations(options));
  }

  bool step() override {
    blended_.reset();
    if (linear_step_ < linear_steps()) {
      fit_linear(++linear_step_);
    } else if (current_ < candidates_.size() && !candidates_[current_]->step()) {
      current_ = leaves_nothing_to_learn(current_) ? candidates_.size() : current_ + 1;
    }
    return linear_step_ < linear_steps() || current_ < candidates_.size();
  }

  [[nodiscard]] Progress progress() const override {
    Progress all{linear_step_, linear_steps()};
    for (const auto& candidate : candidates_) {
      const Progress own = candidate->progress();
      all = {all.step + own.step, all.steps + own.steps, own.step > 0 ? own.loss : all.loss,
             own.held_out_loss ? own.held_out_loss : all.held_out_loss};
    }
    return all;
  }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> model() override {
    return blended().forecaster;
  }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> preview() override {
    if (weighs_linear()) return blend(true).forecaster;
    Blend draft = unweighed();
    add_member(draft, candidates_.front()->final_models(true),
               std::vector(draft.calibration.size(), 1.0), 0);
    return std::make_shared<PathForecaster>(origin_, profile_, std::move(draft));
  }

  [[nodiscard]] Summary summary() override {
    Summary summary;
    int earlier_steps = linear_step_;
    for (const auto& candidate : candidates_) {
      const int taken = candidate->progress().step;
      if (taken > 0 || &candidate == &candidates_.front()) {
        summary = candidate->summary();
        summary.best_step += earlier_steps;
      }
      earlier_steps += taken;
    }
    // A rival that was dropped has no say in how the fit is said to have ended.
    if (current_ == candidates_.size() && blended().forecaster->blend().members.empty()) {
      summary = {.best_step = progress().step,
                 .stopped = candidates_.empty() ? "the likelihood stopped improving"
                                                : "no other model improved on the linear one"};
    }
    summary.steps = progress().step;
    summary.held_out = blended().held_out;
    return summary;
  }

  // The linear fit takes moments and depends on the table alone, so a resumed fit makes it again.
  void save(storage::ModelFile& checkpoint) override {
    checkpoint.set_number("linear_step", linear_step_);
    checkpoint.set_number("candidate", static_cast<double>(current_));
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      storage::ModelFile part;
      candidates_[i]->save(part);
      checkpoint.store("candidate" + std::to_string(i), part);
    }
  }

  void load(const storage::ModelFile& checkpoint) override {
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      candidates_[i]->load(checkpoint.part("candidate" + std::to_string(i)));
    }
    linear_step_ = static_cast<int>(checkpoint.number("linear_step", 0, linear_steps()));
    current_ = static_cast<std::size_t>(
        checkpoint.number("candidate", 0, static_cast<double>(candidates_.size())));
    blended_.reset();
  }

 private:
  struct Blended {
    std::shared_ptr<const PathForecaster> forecaster;
    Evaluation held_out;
  };

  [[nodiscard]] bool weighs_linear() const {
    return type_ == ModelType::automatic || type_ == ModelType::linear;
  }

  // A linear model with no weight is fitted only when a model is asked for.
  [[nodiscard]] int linear_steps() const { return weighs_linear() ? linear_fit_->steps() : 0; }

  void fit_linear(int steps) {
    while (linear_done_ < steps) linear_fit_->step(linear_done_++, executor_);
  }

  [[nodiscard]] std::shared_ptr<const linear::LinearModel> linear_model(const Fold* fold,
                                                                        bool all_values) {
    fit_linear(linear_fit_->steps());
    const std::size_t most =
        all_values ? k_all : k_sampled_values / data_.schema.coordinates.size();
    auto& model = linear_models_[{fold, most < stats_.rows}];
    if (!model) model = linear_fit_->model(fold, most, executor_);
    return model;
  }

  [[nodiscard]] Predictions linear_predictions(const Validation& validation) {
    PathModels models;
    for (const Fold& fold : folds_) models.push_back(linear_model(&fold, false));
    return validation.predict(models, executor_);
  }

  // Whether a candidate that has ended is so exact that the later ones need not be trained.
  [[nodiscard]] bool leaves_nothing_to_learn(std::size_t index) {
    Candidate& candidate = *candidates_[index];
    if (index + 1 == candidates_.size() || candidate.summary().best_step == 0) return false;
    const Validation validation(data_, folds_, profile_.horizon, k_draft_queries);
    return validation.error_ratio(validation.predict(candidate.fold_models(false), executor_),
                                  linear_predictions(validation)) < k_exact_ratio;
  }

  [[nodiscard]] Blend unweighed() const {
    Blend blend;
    blend.calibration.resize(data_.schema.coordinates.size());
    return blend;
  }

  // Gives these models an equal part of `weights`, at the cost of everything already in the blend.
  static void add_member(Blend& blend, const PathModels& models, std::vector<double> weights,
                         double error_ratio) {
    for (Member& member : blend.members) {
      for (std::size_t c = 0; c < weights.size(); ++c) member.weights[c] *= 1 - weights[c];
    }
    std::erase_if(blend.members,
                  [](const Member& member) { return std::ranges::max(member.weights) == 0; });
    for (double& weight : weights) weight /= static_cast<double>(models.size());
    for (const auto& model : models) blend.members.push_back({model, weights, error_ratio});
  }

  // Thin evidence favours the simpler side. That is an equation which has come through its try, if
  // it forecasts the held-out rows as well as the others do.
  [[nodiscard]] std::vector<double> weigh(const Validation& validation, const Predictions& own,
                                          const Predictions& so_far, const Candidate& rival) const {
    if (!weighs_linear()) return std::vector(own.coordinates, 1.0);
    const bool is_equation = &rival != candidates_.back().get();
    const bool favoured = is_equation && validation.error_ratio(own, so_far) < k_as_good;
    return validation.weigh(own, so_far, favoured ? 1 : rival.prior_weight());
  }

  // A fit's model and its summary are asked for one after the other.
  const Blended& blended() {
    if (!blended_) blended_ = blend(false);
    return *blended_;
  }

  [[nodiscard]] Blended blend(bool draft) {
    const Validation validation(data_, folds_, profile_.horizon, draft ? k_draft_queries : k_all);
    Predictions so_far = weighs_linear() ? linear_predictions(validation) : validation.blank();
    const Predictions from_linear = so_far;

    Blend blend = unweighed();
    // The equation is fitted first, but weighed last, against the blend of the others.
    for (std::size_t i = candidates_.size(); i-- > 0;) {
      Candidate* const candidate = candidates_[i].get();
      const bool training = draft && i == current_ && i + 1 == candidates_.size();
      if (weighs_linear() &&
          (training ? candidate->progress().step : candidate->summary().best_step) == 0) {
        continue;
      }
      const Predictions own = validation.predict(candidate->fold_models(draft), executor_);
      const std::vector<double> weights = weigh(validation, own, so_far, *candidate);
      if (std::ranges::max(weights) == 0) continue;
      add_member(blend, candidate->final_models(draft), weights,
                 weighs_linear() ? validation.error_ratio(own, from_linear) : 0);
      Blend pair = unweighed();
      pair.members = {{nullptr, weights}};
      pair.combine({&own, 1}, so_far);
    }

    Blend stretch = unweighed();
    stretch.calibration = validation.calibrate(so_far);
    bool linear_counts = false;
    for (std::size_t c = 0; c < blend.calibration.size(); ++c) {
      // The members have calibrated their own bands, side by side.
      stretch.calibration[c].width =
          std::lerp(1.0, stretch.calibration[c].width, std::min(1.0, 2 * blend.linear_weight(c)));
      linear_counts |= blend.linear_weight(c) > 0;
    }
    // An equation that stands alone keeps its own distribution, which its samples follow.
    if (!linear_counts && blend.type() == equation::EquationModel::k_type) stretch = unweighed();
    blend.calibration = stretch.calibration;
    blend.linear = linear_model(nullptr, linear_counts && !draft);
    Blended result{std::make_shared<PathForecaster>(origin_, profile_, std::move(blend))};
    if (draft) return result;
    stretch.combine({}, so_far);
    result.held_out = report(validation, *result.forecaster, std::move(so_far));
    return result;
  }

  [[nodiscard]] Evaluation report(const Validation& validation, const PathForecaster& forecaster,
                                  Predictions predictions) const {
    PathScoring scoring(data_.schema, profile_.spacing, false);
    forecaster.finish(data_, validation.queries(), executor_, predictions);
    scoring.add(forecaster, data_, validation.queries(), predictions);
    Evaluation evaluation = scoring.evaluation();
    evaluation.notes.emplace_back(
        folds_.front().held_out_rows(data_) == 0
            ? "nothing was held out, so these scores are of the training data"
            : "the held-out data also chose the weights and sized the bands, and a value counts "
              "once for each cut-off time that it is forecast from");
    Caveats caveats = caveats_;
    if (weighs_linear()) caveats.wild.merge(linear_fit_->wild_cells());
    caveats.write(data_.schema, data_.ids, profile_.horizon, evaluation.notes);
    return evaluation;
  }

  training::Origin origin_;
  ModelType type_;
  base::Executor& executor_;
  table::Dataset data_;  // Its wild cells are empty.
  Caveats caveats_;
  DataStats stats_;
  Profile profile_;
  std::vector<Fold> folds_;

  std::optional<linear::LinearFit> linear_fit_;
  int linear_step_ = 0;
  int linear_done_ = 0;  // A model that is asked for early puts this ahead of `linear_step_`.
  std::map<std::pair<const Fold*, bool>, std::shared_ptr<const linear::LinearModel>> linear_models_;

  std::vector<std::unique_ptr<Candidate>> candidates_;
  std::size_t current_ = 0;
  std::optional<Blended> blended_;
};

}  // namespace

std::unique_ptr<training::Trainer> train_paths(table::Dataset data, const training::Origin& origin,
                                               base::Executor& executor) {
  return std::make_unique<PathTrainer>(std::move(data), origin, executor);
}

}  // namespace driftline::paths

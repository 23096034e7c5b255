#include "paths/jump_ode/jump_ode_fit.hpp"

#include <algorithm>
#include <cmath>

#include "paths/jump_ode/jump_ode_model.hpp"
#include "paths/jump_ode/training/band_calibration.hpp"
#include "paths/jump_ode/training/learner.hpp"

namespace driftline::paths::jump_ode {
namespace {

// A lone network ends with a short, slow training on all rows, unless it has missed hardly any.
constexpr double k_negligible_share = 0.06;
constexpr int k_closing_divisor = 16;
constexpr double k_closing_rate = 0.05;

// A network's error falls as the table grows, and the linear model's bias does not. So where
// held-out data cannot tell the two apart, the network is the better guess from about this many
// values on. That does not hold for a fleet of series, whose many values are of unlike things.
constexpr double k_plenty_of_values = 30000;

struct Run {
  Run(const table::Dataset& data, const TrainingConfig& config, const Fold& fold,
      base::Executor& executor)
      : learner(data, config, fold, executor), loop(learner) {}

  PathLearner learner;
  training::TrainingLoop loop;
  bool going = true;
};

class JumpOdeFit final : public Candidate {
 public:
  JumpOdeFit(const table::Dataset& data, const std::vector<Fold>& folds,
             std::vector<ChangeLimit> limits, const Options& options, base::Executor& executor)
      : data_(&data), executor_(executor), limits_(InputLimits::of(data, std::move(limits))) {
    DataStats stats = summarise_paths(data);
    // A step or a horizon that the user gives is in the table's own time.
    if (!stats.series() && !options.step && !options.horizon && !options.skip_time &&
        !follows_paper(options)) {
      warp_ = TimeWarp::of(data, stats);
    }
    if (!warp_.empty()) {
      data_ = &warped_.emplace(warp_.warped(data));
      stats = summarise_paths(*data_);
    }
    const double held_share =
        static_cast<double>(folds.front().held_out_rows(data)) / static_cast<double>(stats.rows);
    if (!stats.ongoing) {
      prior_weight_ = 1 / (1 + std::pow(k_plenty_of_values / static_cast<double>(stats.values), 2));
    }
    config_ = choose_config(data.schema, stats, options);
    for (const Fold& fold : folds) {
      runs_.push_back(std::make_unique<Run>(*data_, config_, fold, executor));
      ++config_.seed;
    }
    const bool sized_by_user =
        options.steps || options.epochs || options.holdout || follows_paper(options);
    closes_ = folds.size() == 1 && held_share > k_negligible_share && !sized_by_user;
  }

  bool step() override {
    if (std::ranges::any_of(runs_, &Run::going)) {
      executor_.run(static_cast<int>(runs_.size()),
                    [&](int i, int) { runs_[i]->going = runs_[i]->loop.step(); });
      calibrated_.clear();
      return std::ranges::any_of(runs_, &Run::going) || (closes_ && summary().best_step > 0);
    }
    if (!closes_) return false;
    if (!closing_) start_closing();
    return closing_->loop.step();
  }

  [[nodiscard]] Progress progress() const override {
    Progress progress = runs_.front()->loop.progress();
    for (const auto& run : runs_) {
      progress.step = std::max(progress.step, run->loop.progress().step);
      progress.steps = std::max(progress.steps, run->loop.progress().steps);
    }
    if (closing_) progress.step += closing_->loop.progress().step;
    progress.steps += closing_steps();
    return progress;
  }

  [[nodiscard]] Summary summary() const override {
    Summary summary = runs_.front()->loop.summary();
    for (const auto& run : runs_) {
      summary.best_step = std::max(summary.best_step, run->loop.summary().best_step);
    }
    return summary;
  }

  [[nodiscard]] double prior_weight() const override { return prior_weight_; }

  [[nodiscard]] PathModels fold_models(bool draft) override {
    if (!draft && !calibrated_.empty()) return {calibrated_.begin(), calibrated_.end()};
    PathModels models;
    for (const auto& run : runs_) {
      JumpOde networks =
          run->learner.model(draft ? run->learner.weights().copy() : run->loop.best_weights());
      if (!draft) calibrate_bands(networks, run->learner.windows(), executor_);
      const auto model = std::make_shared<JumpOdeModel>(std::move(networks), warp_, limits_);
      if (!draft) calibrated_.push_back(model);
      models.push_back(model);
    }
    return models;
  }

  [[nodiscard]] PathModels final_models(bool draft) override {
    PathModels models = fold_models(draft);
    if (draft) return models;
    if (closing_) {
      // The bands keep the calibration from the rows that were held out.
      JumpOde networks = closing_->learner.model(closing_->loop.best_weights());
      networks.band_factors = calibrated_.front()->networks.band_factors;
      return {std::make_shared<JumpOdeModel>(std::move(networks), warp_, limits_)};
    }
    PathModels trained;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (runs_[i]->loop.summary().best_step > 0) trained.push_back(models[i]);
    }
    return trained.empty() ? models : trained;
  }

  void save(storage::ModelFile& checkpoint) override {
    const auto store = [&](const std::string& name, Run& run) {
      storage::ModelFile part;
      run.loop.save(part);
      part.set_number("going", run.going ? 1 : 0);
      checkpoint.store(name, part);
    };
    for (std::size_t i = 0; i < runs_.size(); ++i) store("fold" + std::to_string(i), *runs_[i]);
    if (closing_) store("closing", *closing_);
  }

  void load(const storage::ModelFile& checkpoint) override {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const storage::ModelFile part = checkpoint.part("fold" + std::to_string(i));
      runs_[i]->loop.load(part);
      runs_[i]->going = part.number("going", 0, 1) != 0;
    }
    calibrated_.clear();
    closing_.reset();
    if (const storage::ModelFile part = checkpoint.part("closing");
        !part.metadata.empty() && closes_) {
      start_closing();
      closing_->loop.load(part);
    }
  }

 private:
  [[nodiscard]] int closing_steps() const {
    return closes_ ? runs_.front()->loop.progress().steps / k_closing_divisor : 0;
  }

  void start_closing() {
    TrainingConfig config = config_;
    config.plan = {.steps = closing_steps(), .validate_every = closing_steps()};
    config.learning_rate *= k_closing_rate;
    config.first_batch = config.last_batch;
    config.start_weights = runs_.front()->loop.best_weights();
    closing_ = std::make_unique<Run>(*data_, config, Fold::training_on_all(*data_), executor_);
  }

  const table::Dataset* data_;  // Its times are warped.
  std::optional<table::Dataset> warped_;
  base::Executor& executor_;
  InputLimits limits_;
  TimeWarp warp_;
  TrainingConfig config_;
  double prior_weight_ = 0;
  std::vector<std::unique_ptr<Run>> runs_;
  // These are the runs' best models, once they have been asked for.
  std::vector<std::shared_ptr<const JumpOdeModel>> calibrated_;
  bool closes_ = false;
  std::unique_ptr<Run> closing_;
};

}  // namespace

bool follows_paper(const Options& options) {
  return options.preset != Preset::none || options.variant ||
         options.architecture == Architecture::published;
}

std::unique_ptr<Candidate> fit_jump_ode(const table::Dataset& data, const std::vector<Fold>& folds,
                                        std::vector<ChangeLimit> limits, const Options& options,
                                        base::Executor& executor) {
  return std::make_unique<JumpOdeFit>(data, folds, std::move(limits), options, executor);
}

}  // namespace driftline::paths::jump_ode

#include "snapshots/snapshot_trainer.hpp"

#include <algorithm>
#include <map>

#include "driftline/error.hpp"
#include "snapshots/condition_scores.hpp"
#include "snapshots/data/conditions.hpp"
#include "snapshots/growth/growth.hpp"
#include "snapshots/methods.hpp"
#include "snapshots/snapshot_forecaster.hpp"

namespace driftline::snapshots {
namespace {

constexpr std::size_t k_most_coordinates = 1000;
constexpr double k_held_out_share = 0.3;

class SnapshotTrainer final : public training::Trainer {
 public:
  SnapshotTrainer(const table::Dataset& data, const training::Origin& origin,
                  base::Executor& executor)
      : origin_(origin),
        executor_(executor),
        prepared_(data, origin.options),
        learner_(make_learner(data)),
        loop_(*learner_),
        trials_(held_out_trials(data)) {}

  bool step() override { return loop_.step(); }
  [[nodiscard]] Progress progress() const override { return loop_.progress(); }
  void save(storage::ModelFile& checkpoint) override { loop_.save(checkpoint); }
  void load(const storage::ModelFile& checkpoint) override { loop_.load(checkpoint); }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> model() override {
    return snapshot_forecaster(whole(learner_->model(loop_.best_weights())), origin_);
  }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> preview() override {
    return snapshot_forecaster(whole(learner_->model(learner_->weights().copy())), origin_);
  }

  [[nodiscard]] Summary summary() override {
    Summary summary = loop_.summary();
    summary.held_out = score_held_out(loop_.best_weights());
    return summary;
  }

 private:
  // A trial is the held-out points of one snapshot and as many of the one before, in the data's
  // units.
  struct Trial {
    double from, to;
    transport::Sample start, observed;
  };

  std::unique_ptr<SdeLearner> make_learner(const table::Dataset& data) {
    const Options& options = origin_.options;
    TrainingPoints population(data, prepared_, options.holdout.value_or(k_held_out_share),
                              options.seed);
    growth_ = fit_growth(data.members, options, prepared_.normalisation.time_unit(), population);
    return (options.method == Method::match ? match_learner : weak_form_learner)(
        std::move(population), prepared_, options, executor_);
  }

  [[nodiscard]] SnapshotModel whole(sde::Sde sde) const {
    return {prepared_.normalisation, std::move(sde), growth_};
  }

  [[nodiscard]] std::vector<Trial> held_out_trials(const table::Dataset& data) const {
    std::vector<Trial> trials;
    const std::size_t width = data.schema.width(), coordinates = data.schema.coordinates.size();
    for (const auto& [series, s] : learner_->judged()) {
      const std::span before(series->rows(s - 1)),
          after = std::span(series->rows(s)).last(series->held(s));
      if (after.empty()) continue;
      Trial& trial = trials.emplace_back(
          Trial{data.times[before[0]], data.times[after[0]], {width, {}}, {coordinates, {}}});
      for (std::size_t i = 0; i < after.size(); ++i) {
        trial.observed.add(data.row(after[i]).first(coordinates));
        if (i >= before.size()) continue;
        // The start may be a baseline that was labelled as another condition.
        trial.start.add(data.row(before[i]).first(coordinates));
        trial.start.add(data.row(after[i]).subspan(coordinates));
      }
    }
    return trials;
  }

  [[nodiscard]] Evaluation score_held_out(const base::State& weights) {
    const SnapshotModel model = whole(learner_->judged_model(weights));
    std::vector<SnapshotScore> scores(trials_.size());
    executor_.run(static_cast<int>(trials_.size()), [&](int task, int) {
      const auto& [from, to, start, observed] = trials_[task];
      const transport::Sample moved =
          model.forecast(start, from, {&to, 1}, origin_.options.seed, executor_).front().points;
      scores[task] =
          scoring::score_snapshot(to, moved.first_coordinates(observed.dimension), observed,
                                  start.first_coordinates(observed.dimension), {}, executor_);
      scores[task].condition = condition_name(start, origin_.schema);
    });
    std::map<double, std::vector<SnapshotScore>> by_time;
    for (const SnapshotScore& score : scores) by_time[score.time].push_back(score);
    Evaluation evaluation{.notes = prepared_.notes};
    for (const auto& [time, conditions] : by_time) {
      evaluation.snapshots.push_back(mean_score(conditions));
    }
    if (evaluation.snapshots.empty()) {
      evaluation.notes.emplace_back("no points were held out");
    } else if (SdeLearner::refitted(weights)) {
      evaluation.notes.emplace_back(
          "these scores date from the choice of drift; after it, the held-out points trained too");
    }
    return evaluation;
  }

  training::Origin origin_;
  base::Executor& executor_;
  PreparedTable prepared_;
  std::optional<GrowthField> growth_;
  std::unique_ptr<SdeLearner> learner_;
  training::TrainingLoop loop_;
  std::vector<Trial> trials_;
};

}  // namespace

std::unique_ptr<training::Trainer> train_snapshots(const table::Dataset& data,
                                                   const training::Origin& origin,
                                                   base::Executor& executor) {
  if (data.schema.coordinates.size() > k_most_coordinates) {
    throw Error(ErrorCode::limit,
                "snapshots may have at most 1,000 coordinates; choose some with `columns`, or "
                "reduce them to principal components");
  }
  return std::make_unique<SnapshotTrainer>(data, origin, executor);
}

}  // namespace driftline::snapshots

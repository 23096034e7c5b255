#include "snapshots/snapshot_trainer.hpp"

#include <algorithm>

#include "driftline/error.hpp"
#include "scoring/snapshot_scores.hpp"
#include "snapshots/methods.hpp"
#include "snapshots/snapshot_forecaster.hpp"

namespace driftline::snapshots {
namespace {

constexpr std::size_t k_most_coordinates = 1000;

class SnapshotTrainer final : public training::Trainer {
 public:
  SnapshotTrainer(const table::Dataset& data, const training::Origin& origin,
                  base::Executor& executor)
      : origin_(origin),
        executor_(executor),
        normalisation_(Normalisation::of(data)),
        times_(snapshot_times(data)),
        learner_((origin.options.method == Method::match ? match_learner : weak_form_learner)(
            data, normalisation_, origin.options, executor)),
        loop_(*learner_) {}

  bool step() override { return loop_.step(); }
  [[nodiscard]] Progress progress() const override { return loop_.progress(); }
  void save(storage::ModelFile& checkpoint) override { loop_.save(checkpoint); }
  void load(const storage::ModelFile& checkpoint) override { loop_.load(checkpoint); }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> model() override {
    return snapshot_forecaster({normalisation_, learner_->model(loop_.best_weights())}, origin_);
  }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> preview() override {
    return snapshot_forecaster({normalisation_, learner_->model(learner_->weights().copy())},
                               origin_);
  }

  [[nodiscard]] Summary summary() override {
    Summary summary = loop_.summary();
    summary.held_out = score_held_out(loop_.best_weights());
    return summary;
  }

 private:
  [[nodiscard]] Evaluation score_held_out(const base::State& weights) {
    const SnapshotModel model{normalisation_, learner_->judged_model(weights)};
    const TrainingPoints& population = learner_->population();
    std::vector<int> judged = learner_->judged();
    std::erase_if(judged, [&](int s) { return population.held_out(s).size() == 0; });
    Evaluation evaluation{.snapshots = std::vector<SnapshotScore>(judged.size())};
    executor_.run(static_cast<int>(judged.size()), [&](int task, int) {
      const int s = judged[task];
      const transport::Sample observed = unscale(population.held_out(s));
      const transport::Sample start = unscale(population.head(s - 1, observed.size()));
      const std::vector<transport::Sample> moved =
          model.move(start, times_[s - 1], {&times_[s], 1}, SnapshotModel::Route::marginals,
                     origin_.options.seed, executor_);
      evaluation.snapshots[task] =
          scoring::score_snapshot(times_[s], moved.front(), observed, start, {}, executor_);
    });
    if (evaluation.snapshots.empty()) {
      evaluation.notes.emplace_back("no points were held out");
    } else if (SdeLearner::refitted(weights)) {
      evaluation.notes.emplace_back(
          "these scores date from the choice of drift; after it, the held-out points trained too");
    }
    return evaluation;
  }

  [[nodiscard]] transport::Sample unscale(const transport::Sample& scaled) const {
    const std::vector<double>& centre = normalisation_.scaling.centre;
    transport::Sample sample{centre.size(), {}};
    for (std::size_t i = 0; i < scaled.size(); ++i) {
      sample.values.insert(sample.values.end(), centre.begin(), centre.end());
      for (std::size_t k = 0; k < scaled.dimension; ++k) {
        const std::size_t c = normalisation_.moving[k];
        sample.values[i * centre.size() + c] = normalisation_.scaling.undo(c, scaled.point(i)[k]);
      }
    }
    return sample;
  }

  training::Origin origin_;
  base::Executor& executor_;
  Normalisation normalisation_;
  std::vector<double> times_;
  std::unique_ptr<SdeLearner> learner_;
  training::TrainingLoop loop_;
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

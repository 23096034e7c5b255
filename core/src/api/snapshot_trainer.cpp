#include <algorithm>

#include "api/kinds.hpp"
#include "api/snapshot_forecaster.hpp"
#include "driftline/error.hpp"
#include "scoring/snapshot_scores.hpp"
#include "snapshots/methods.hpp"

namespace driftline {
namespace {

constexpr std::size_t k_most_coordinates = 1000;

class SnapshotTrainer final : public training::Trainer {
 public:
  SnapshotTrainer(const table::Dataset& data, const training::Origin& origin)
      : origin_(origin),
        normalisation_(snapshots::Normalisation::of(data)),
        times_(snapshots::snapshot_times(data)),
        learner_((origin.options.method == Method::match
                      ? snapshots::match_learner
                      : snapshots::weak_form_learner)(data, normalisation_, origin.options)) {}

  [[nodiscard]] training::Learner& learner() override { return *learner_; }

  [[nodiscard]] std::shared_ptr<const training::Forecaster> forecaster(
      std::span<const float> weights, bool /*draft*/) override {
    return snapshot_forecaster({normalisation_, learner_->model(weights)}, origin_);
  }

  [[nodiscard]] Evaluation score_held_out(std::span<const float> weights) override {
    const snapshots::SnapshotModel model{normalisation_, learner_->judged_model(weights)};
    const snapshots::TrainingPoints& population = learner_->population();
    std::vector<int> judged = learner_->judged();
    std::erase_if(judged, [&](int s) { return population.held_out(s).size() == 0; });
    Evaluation evaluation{.snapshots = std::vector<SnapshotScore>(judged.size())};
    base::Executor(origin_.options.threads)
        .run(static_cast<int>(judged.size()), [&](int task, int) {
          const int s = judged[task];
          const transport::Sample observed = unscale(population.held_out(s));
          const transport::Sample start = unscale(population.head(s - 1, observed.size()));
          base::Executor alone(1);
          const std::vector<transport::Sample> moved =
              model.move(start, times_[s - 1], {&times_[s], 1},
                         snapshots::SnapshotModel::Route::marginals, origin_.options.seed, alone);
          evaluation.snapshots[task] =
              scoring::score_snapshot(times_[s], moved.front(), observed, start);
        });
    if (evaluation.snapshots.empty()) {
      evaluation.notes.emplace_back("no points were held out");
    } else if (snapshots::SdeLearner::refitted(weights)) {
      evaluation.notes.emplace_back(
          "these scores date from the choice of drift; after it, the held-out points trained too");
    }
    return evaluation;
  }

 private:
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
  snapshots::Normalisation normalisation_;
  std::vector<double> times_;
  std::unique_ptr<snapshots::SdeLearner> learner_;
};

}  // namespace

std::unique_ptr<training::Trainer> train_snapshots(const table::Dataset& data,
                                                   const training::Origin& origin) {
  if (data.schema.coordinates.size() > k_most_coordinates) {
    throw Error(ErrorCode::limit,
                "snapshots may have at most 1,000 coordinates; choose some with `columns`, or "
                "reduce them to principal components");
  }
  return std::make_unique<SnapshotTrainer>(data, origin);
}

}  // namespace driftline

#include <algorithm>

#include "api/kinds.hpp"
#include "api/snapshot_forecaster.hpp"
#include "driftline/error.hpp"
#include "scoring/snapshot_scores.hpp"
#include "snapshots/methods.hpp"

namespace driftline {
namespace {

constexpr std::size_t k_most_coordinates = 1000;

class SnapshotTrainer final : public Trainer {
 public:
  SnapshotTrainer(const Dataset& data, const Origin& origin)
      : origin_(origin),
        frame_(Frame::of(data)),
        times_(snapshot_times(data)),
        learner_((origin.options.method == Method::match ? match_learner : weak_form_learner)(
            data, frame_, origin.options)) {}

  [[nodiscard]] Learner& learner() override { return *learner_; }

  [[nodiscard]] std::shared_ptr<const Forecaster> forecaster(std::span<const float> weights,
                                                             bool /*draft*/) override {
    return snapshot_forecaster({frame_, learner_->model(weights)}, origin_);
  }

  [[nodiscard]] Evaluation score_held_out(std::span<const float> weights) override {
    const SnapshotModel model{frame_, learner_->judged_model(weights)};
    const TrainingPoints& population = learner_->population();
    std::vector<int> judged = learner_->judged();
    std::erase_if(judged, [&](int s) { return population.held_out(s).size() == 0; });
    Evaluation evaluation{.snapshots = std::vector<SnapshotScore>(judged.size())};
    Threads(origin_.options.threads).run(static_cast<int>(judged.size()), [&](int task, int) {
      const int s = judged[task];
      const Sample observed = unscale(population.held_out(s));
      const Sample start = unscale(population.head(s - 1, observed.size()));
      Threads alone(1);
      const std::vector<Sample> moved =
          model.move(start, times_[s - 1], {&times_[s], 1}, SnapshotModel::Route::marginals,
                     origin_.options.seed, alone);
      evaluation.snapshots[task] = score_snapshot(times_[s], moved.front(), observed, start);
    });
    if (evaluation.snapshots.empty()) {
      evaluation.notes.emplace_back("no points were held out");
    } else if (SdeLearner::refitted(weights)) {
      evaluation.notes.emplace_back(
          "these scores date from the choice of drift; after it, the held-out points trained too");
    }
    return evaluation;
  }

 private:
  [[nodiscard]] Sample unscale(const Sample& scaled) const {
    const std::vector<double>& centre = frame_.scaling.centre;
    Sample sample{centre.size(), {}};
    for (std::size_t i = 0; i < scaled.size(); ++i) {
      sample.values.insert(sample.values.end(), centre.begin(), centre.end());
      for (std::size_t k = 0; k < scaled.dimension; ++k) {
        const std::size_t c = frame_.moving[k];
        sample.values[i * centre.size() + c] = frame_.scaling.undo(c, scaled.point(i)[k]);
      }
    }
    return sample;
  }

  Origin origin_;
  Frame frame_;
  std::vector<double> times_;
  std::unique_ptr<SdeLearner> learner_;
};

}  // namespace

std::unique_ptr<Trainer> train_snapshots(const Dataset& data, const Origin& origin) {
  if (data.schema.coordinates.size() > k_most_coordinates) {
    throw Error(ErrorCode::limit,
                "snapshots may have at most 1,000 coordinates; choose some with `columns`, or "
                "reduce them to principal components");
  }
  return std::make_unique<SnapshotTrainer>(data, origin);
}

}  // namespace driftline

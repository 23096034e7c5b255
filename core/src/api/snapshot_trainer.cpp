#include <algorithm>

#include "api/kinds.hpp"
#include "api/snapshot_forecaster.hpp"
#include "driftline/error.hpp"
#include "model/options.hpp"
#include "scoring/snapshot_scores.hpp"
#include "snapshots/methods.hpp"
#include "table/values.hpp"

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
    Threads alone(1);
    Evaluation evaluation;
    for (const int s : learner_->judged()) {
      const Sample observed = unscale(population.held_out(s));
      if (observed.size() == 0) continue;
      const Sample start = unscale(population.head(s - 1, observed.size()));
      const std::vector<Sample> moved =
          model.move(start, times_[s - 1], {&times_[s], 1}, SnapshotModel::Route::marginals,
                     origin_.options.seed, alone);
      evaluation.snapshots.push_back(score_snapshot(times_[s], moved.front(), observed, start));
    }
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

// The groups for which `keep` holds.
template <class Keep>
Dataset select_groups(const Dataset& data, Keep keep) {
  Dataset part{.schema = data.schema, .starts = {0}};
  for (std::size_t group = 0; group < data.groups(); ++group) {
    if (!keep(group)) continue;
    for (std::size_t row = data.starts[group]; row < data.starts[group + 1]; ++row) {
      part.times.push_back(data.times[row]);
      part.values.insert(part.values.end(), data.row(row).begin(), data.row(row).end());
    }
    part.starts.push_back(part.times.size());
  }
  shuffle_snapshots(part);  // into the order that a table of these rows would have
  return part;
}

}  // namespace

std::unique_ptr<Trainer> train_snapshots(const Dataset& data, const Origin& origin) {
  if (data.schema.coordinates.size() > k_most_coordinates) {
    throw Error(ErrorCode::limit,
                "snapshots may have at most 1,000 coordinates; choose some with `columns`, or "
                "reduce them to principal components");
  }
  return std::make_unique<SnapshotTrainer>(data, origin);
}

Evaluation leave_one_time_out(const Table& data, const Options& options) {
  validate(options);
  const Dataset whole = arrange(data, options.table);
  if (whole.schema.kind != Kind::snapshots || whole.groups() < 3) {
    throw Error(ErrorCode::bad_table,
                "leaving one time out takes snapshots at three times or more");
  }
  refuse_foreign_options(options, Kind::snapshots);
  Evaluation evaluation{.coordinates = whole.schema.coordinates, .notes = whole.notes};
  for (std::size_t out = 1; out + 1 < whole.groups(); ++out) {
    const auto trainer =
        train_snapshots(select_groups(whole, [&](std::size_t group) { return group != out; }),
                        {whole.schema, options});
    TrainingLoop loop(trainer->learner());
    while (loop.step()) {
    }
    const Dataset pair =
        select_groups(whole, [&](std::size_t group) { return group == out || group + 1 == out; });
    evaluation.snapshots.push_back(trainer->forecaster(loop.best_weights(), false)
                                       ->evaluate(pair, {}, {.seed = options.seed, .threads = 1})
                                       .snapshots.front());
  }
  return evaluation;
}

}  // namespace driftline

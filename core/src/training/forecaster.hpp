#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "driftline/model.hpp"
#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"
#include "training/training_loop.hpp"

namespace driftline::training {

// What every model keeps of its training.
struct Origin {
  table::Schema schema;
  Options options;
  std::size_t groups = 0;
  std::size_t values = 0;
};

// One kind of model behind `Model`. Tables arrive arranged, and times parsed.
class Forecaster {
 public:
  explicit Forecaster(Origin origin) : origin_(std::move(origin)) {}
  virtual ~Forecaster() = default;

  [[nodiscard]] const Origin& origin() const { return origin_; }

  // Adds all but the origin.
  virtual void save(storage::ModelFile& file) const = 0;
  [[nodiscard]] virtual ModelInfo info() const = 0;

  [[nodiscard]] virtual Forecast forecast(const table::Dataset& data,
                                          const std::vector<double>& times,
                                          std::optional<double> until,
                                          const ForecastOptions& options) const = 0;
  [[nodiscard]] virtual Evaluation evaluate(const table::Dataset& data, std::optional<double> until,
                                            const EvaluateOptions& options) const = 0;

  // Each of these belongs to one kind, and the other refuses it.
  [[nodiscard]] virtual std::unique_ptr<Tracker> track() const;
  [[nodiscard]] virtual Table drift(const Table& points) const;
  [[nodiscard]] virtual Table sample_paths(const table::Dataset& data,
                                           const std::vector<double>& times,
                                           std::optional<double> until,
                                           const ForecastOptions& options) const;

 private:
  Origin origin_;
};

// One kind of model behind `Training`. `weights` are `flatten(learner().weights())` of some step.
// Neither making a forecaster nor scoring may change the rest of the training.
class Trainer {
 public:
  virtual ~Trainer() = default;

  [[nodiscard]] virtual Learner& learner() = 0;

  // A `draft` is for drawing, and may leave out costly finishing touches.
  [[nodiscard]] virtual std::shared_ptr<const Forecaster> forecaster(std::span<const float> weights,
                                                                     bool draft) = 0;
  [[nodiscard]] virtual Evaluation score_held_out(std::span<const float> weights) = 0;
};

}  // namespace driftline::training

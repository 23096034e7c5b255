#pragma once

#include <memory>
#include <vector>

#include "paths/path_model.hpp"

namespace driftline::paths {

using PathModels = std::vector<std::shared_ptr<const PathModel>>;

// The fit of a model that competes with the linear one for weight in the blend. Asking for its
// models, summary or checkpoint must not change the rest of the fit.
class Candidate {
 public:
  virtual ~Candidate() = default;

  // Does one short piece of work. Returns false once the fit has ended.
  virtual bool step() = 0;
  [[nodiscard]] virtual Progress progress() const = 0;

  // Why the fit stopped. A `best_step` of 0 says that it has learned nothing.
  [[nodiscard]] virtual Summary summary() const = 0;

  // The weight that it is expected to earn, before any held-out evidence.
  [[nodiscard]] virtual double prior_weight() const { return 0; }

  // For each fold, a model that never trained on its held-out rows. A `draft` is the model as it is
  // now, and may leave out costly finishing touches.
  [[nodiscard]] virtual PathModels fold_models(bool draft) = 0;

  // The models to keep, whose forecasts are averaged. Together they have trained on all the rows.
  [[nodiscard]] virtual PathModels final_models(bool draft) = 0;

  virtual void save(storage::ModelFile& checkpoint) = 0;
  virtual void load(const storage::ModelFile& checkpoint) = 0;
};

}  // namespace driftline::paths

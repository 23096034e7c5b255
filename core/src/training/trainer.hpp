#pragma once

#include <memory>

#include "driftline/error.hpp"
#include "training/forecaster.hpp"

namespace driftline::training {

// A fit of paths or of snapshots, behind the public `Training`. Asking for a model, a summary or a
// checkpoint must not change the rest of the fit.
class Trainer {
 public:
  virtual ~Trainer() = default;

  // Does one short piece of work. Returns false once the fit has ended.
  virtual bool step() = 0;

  // Takes all the steps, unless `keep_going` is set and returns false.
  void finish(const std::function<bool()>& keep_going) {
    while (step()) {
      if (keep_going && !keep_going()) throw Error(ErrorCode::stopped, "the training was stopped");
    }
  }
  [[nodiscard]] virtual Progress progress() const = 0;

  // The best model so far.
  [[nodiscard]] virtual std::shared_ptr<const Forecaster> model() = 0;

  // The model as it is now, for drawing. It may leave out costly finishing touches.
  [[nodiscard]] virtual std::shared_ptr<const Forecaster> preview() = 0;

  // The caller adds how the table was read.
  [[nodiscard]] virtual Summary summary() = 0;

  virtual void save(storage::ModelFile& checkpoint) = 0;
  virtual void load(const storage::ModelFile& checkpoint) = 0;
};

}  // namespace driftline::training

#pragma once

#include <span>
#include <vector>

#include "base/memento.hpp"
#include "paths/wild_values.hpp"

// A network is right only near what it was trained on. This keeps wild values from it, and measures
// how far a path's covariates and events lie outside those of training.
namespace driftline::paths::jump_ode {

struct InputLimits {
  [[nodiscard]] static InputLimits of(const table::Dataset& data, std::vector<ChangeLimit> changes);
  [[nodiscard]] static InputLimits load(const storage::ModelFile& file,
                                        const table::Schema& schema);
  void save(storage::ModelFile& file) const;

  std::vector<ChangeLimit> changes;  // It has one for each coordinate.
  // These are the ranges of training: of each covariate, and last of the exposure.
  // That is the sum, over events and infusions, of the largest so far over the largest of training.
  std::vector<double> least;
  std::vector<double> most;
  std::vector<double> exposure_weights;  // It has one for each covariate and event.
};

// Follows one path's rows.
class InputGuard {
 public:
  explicit InputGuard(const InputLimits& limits);

  // Returns the row as the network may see it: without wild values, and with no measurement at all
  // unless it is `visible`. The view lasts until the next call.
  std::span<const double> admit(std::size_t path, double time, std::span<const double> row,
                                bool visible, Caveats& caveats);

  // Returns the covariates and the exposure after the last row.
  [[nodiscard]] std::span<const double> conditions() const { return conditions_; }

  // Returns how far those lie outside training's, as `Predictions::novelty` has it.
  [[nodiscard]] float novelty() const;

  void remember(base::Memento& memento) { memento.arrays(screens_, largest_, conditions_); }

 private:
  const InputLimits* limits_;
  std::vector<WildScreen> screens_;
  std::vector<double> largest_;
  std::vector<double> conditions_;
  std::vector<double> row_;
};

}  // namespace driftline::paths::jump_ode

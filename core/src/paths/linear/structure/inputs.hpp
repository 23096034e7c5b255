#pragma once

#include <span>
#include <vector>

#include "base/memento.hpp"
#include "paths/linear/structure/clock.hpp"

namespace driftline::paths::linear {

// How a table's covariates and events become the model's inputs. The inputs are the standardised
// covariates, and then for each event one sum of decaying exponentials for each lifetime.
struct InputLayout {
  [[nodiscard]] static InputLayout of(const table::Dataset& data, const DataStats& stats);

  [[nodiscard]] int covariates() const { return static_cast<int>(centre.size()); }
  [[nodiscard]] int exposures() const { return events * static_cast<int>(lifetimes.size()); }
  [[nodiscard]] int size() const { return covariates() + exposures(); }

  std::vector<double> centre;  // These four have an entry for each covariate.
  std::vector<double> scale;
  std::vector<double> least;  // The range of training is in standardised units.
  std::vector<double> most;
  int events = 0;
  std::vector<double> lifetimes;  // These are in the clock's units.
  int infusion = -1;  // This covariate, if any, is a rate at which the first event flows in.
  double span = 1;    // This is the clock's unit, which turns that rate into an amount.
};

// The inputs of one path, as time goes on.
class Inputs {
 public:
  explicit Inputs(const InputLayout& layout);

  // Takes a row's covariates and events, NaN where empty. The events act just after this time.
  void add_row(double time, std::span<const double> cells);

  // The inputs at a time from the last row on. The view lasts until the next call.
  [[nodiscard]] std::span<const double> at(double time);

  void remember(base::Memento& memento) {
    memento.values(time_, started_, rate_);
    memento.arrays(values_, amounts_);
  }

 private:
  const InputLayout* layout_;
  double time_ = 0;
  bool started_ = false;
  double rate_ = 0;
  std::vector<double> values_;   // These are the inputs at the last row, before its events.
  std::vector<double> amounts_;  // These are the last row's events.
  std::vector<double> later_;
};

}  // namespace driftline::paths::linear

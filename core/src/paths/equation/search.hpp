#pragma once

#include <optional>

#include "paths/equation/estimate.hpp"
#include "paths/folds.hpp"

namespace driftline::paths::equation {

// What all the searches on one table share. The table and the executor must outlive them.
struct Problem {
  const table::Dataset& data;
  DataStats stats;
  std::vector<Domain> domains;
  int degree;
  double horizon;
  base::Executor& executor;
};

// Finds an equation for a fold's training rows, in stages that see more and more of them.
class Search {
 public:
  enum class Stage {
    rough,  // A few short gaps, across which even a drift of zero is a fair start.
    wide,   // Long gaps too, and enough rows to settle the form of the noise.
    full,   // As many rows as a fit can afford.
  };

  // The problem must outlive this.
  Search(const Problem& problem, Fold fold);

  // Does one short piece of work. Returns false once the stage has ended.
  bool step();
  void start(Stage stage);
  void widen_to(Fold fold) { fold_ = std::move(fold); }

  [[nodiscard]] const Estimate& estimate() const { return estimate_; }
  [[nodiscard]] Stage stage() const { return stage_; }
  [[nodiscard]] int rounds() const { return rounds_; }

  // The work done so far, in units of some tens of nanoseconds. It is counted and not timed, so
  // that a limit on it gives one result everywhere.
  [[nodiscard]] double cost() const { return cost_; }

  // Whether the stage's budget left out some rows that it could have used.
  [[nodiscard]] bool thinned() const { return thinned_; }

 private:
  [[nodiscard]] double longest_gap() const;
  void choose_runs();
  bool start_round();

  const Problem* problem_;
  Fold fold_;
  Evidence evidence_;
  Estimate estimate_;
  std::optional<Estimate> earlier_;  // This is the estimate from before the terms last changed.
  Stage stage_ = Stage::rough;
  double duration_ = 0;  // The runs last this long in all.
  double cost_ = 0;
  int rounds_ = 0;
  int iterations_left_ = 0;
  std::size_t failures_ = 0;  // This many choices of terms in a row have been undone.
  bool converged_ = false;
  bool terms_settled_ = false;
  bool thinned_ = false;
};

}  // namespace driftline::paths::equation

#pragma once

#include <cmath>
#include <vector>

#include "paths/equation/likelihood.hpp"
#include "paths/equation/subsets.hpp"

namespace driftline::paths::equation {

// The rows that an estimate is fitted to. The table and the executor must outlive it.
struct Evidence {
  const table::Dataset* data;
  base::Executor* executor;
  std::vector<Run> runs;
};

// An equation on its way to the maximum of the penalised likelihood, and the moves that take it
// there. A coefficient is in the equation if it is not zero.
class Estimate {
 public:
  // The start has no drift, and its two variances are the first to be fitted. The solver's step
  // will be `grid` times a power of 2.
  Estimate(Equation start, double grid);

  [[nodiscard]] const Equation& equation() const { return equation_; }
  [[nodiscard]] double deviance() const { return fit_.deviance; }
  [[nodiscard]] double count() const { return fit_.count; }

  // How far the last choice of terms would lower the deviance of a drift with every affine term.
  [[nodiscard]] double nonlinear_gain() const { return nonlinear_gain_; }

  // Call this first, and whenever the evidence has changed.
  void evaluate(const Evidence& evidence);

  // Also fits the correlations of the noises, and their powers in coordinates that are positive.
  void enrich_noise(const std::vector<Domain>& domains);

  // Takes a step of Fisher scoring, and sets the standard errors. Returns false at the maximum.
  bool improve(const Evidence& evidence);

  // Chooses the drift's terms anew from a quadratic model of the likelihood, which may mislead.
  // `damping` holds the coefficients back, by this share of their own information.
  enum class Selection { same, changed, failed };
  Selection select_terms(const Evidence& evidence, double damping);

  // Each of these returns whether it changed the equation.
  bool choose_step(const Evidence& evidence);
  bool simplify_noise(const Evidence& evidence);

  // Whether the penalised likelihood is above that of the estimate that `select_terms` changed.
  [[nodiscard]] bool beats(const Estimate& earlier) const;

 private:
  Selection move_towards(const SubsetRegression& best, const Evidence& evidence);
  [[nodiscard]] std::vector<Probe> probes(bool with_drift) const;
  [[nodiscard]] bool is_noisy(const Equation& equation, int c) const;
  [[nodiscard]] double term_penalty() const { return std::log(2 + count()); }
  [[nodiscard]] double penalty(const Equation& equation) const;
  [[nodiscard]] double step_for(const Equation& equation, const Evidence& evidence) const;

  Equation equation_;
  double grid_;
  double accurate_step_ = HUGE_VAL;  // A longer step was found to lower the likelihood.
  std::vector<int> free_;            // These parameters of the noise are fitted.
  std::vector<double> first_variances_;
  double nonlinear_gain_ = 0;
  std::vector<double> penalties_;  // Each coefficient must lower the deviance by this much.
  Likelihood fit_;                 // It has no derivatives.
};

}  // namespace driftline::paths::equation

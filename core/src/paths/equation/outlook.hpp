#pragma once

#include <vector>

#include "paths/equation/particles.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths::equation {

// Throws `limit` if a lead, in the equation's units, is too many solver steps long.
void require_reachable(const Equation& equation, double lead);

// The distribution of a path's measurements at later and later leads from one state. It is carried
// by moments while they describe it, and by simulated states once a nonlinear drift can bend it, as
// into two wells. Steps lie on a grid from the start, so that no lead changes another's answer.
class Outlook {
 public:
  // The equation must outlive this.
  explicit Outlook(const Equation& equation);

  void start(const Moments& moments);

  // Fills a row of `out`. Leads are in the equation's units, and must not decrease.
  void write(double lead, Predictions& out, std::size_t row);

 private:
  struct State {
    Moments moments;
    std::vector<double> particles;  // Once there are any, they replace the moments.
  };

  void step(State& state, double length);

  const Equation& equation_;
  bool nonlinear_;
  MomentSolver moment_solver_;
  ParticleSolver particle_solver_;
  State on_grid_;
  State between_;
  Moments before_;
  int steps_ = 0;
};

}  // namespace driftline::paths::equation

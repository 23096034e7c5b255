#include "paths/equation/outlook.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/errors.hpp"
#include "sde/solver.hpp"

namespace driftline::paths::equation {
namespace {

// A polynomial that fits the data is nearly straight across a tenth of their standard deviation.
constexpr double k_straight_variance = 0.01;

// With this many states, the chance that a 90% band holds a value is right to about a point.
constexpr std::size_t k_particles = 512;

// Past this normal score too few states are left, and the quantiles go on in a straight line.
constexpr double k_last_score = 2.5;

double quantile_of(std::span<const double> sorted, double score) {
  const auto at = [&](double inner) {
    const double place = std::erfc(-inner / std::numbers::sqrt2) / 2 * (k_particles + 1) - 1;
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[below + 1], place - static_cast<double>(below));
  };
  if (std::abs(score) <= k_last_score) return at(score);
  const double side = std::copysign(1.0, score);
  const double last = at(side * k_last_score);
  return last + (std::abs(score) - k_last_score) * (last - at(side * (k_last_score - 1)));
}

}  // namespace

void require_reachable(const Equation& equation, double lead) {
  base::require_within(static_cast<std::uint64_t>(std::min(1e18, lead / equation.step)),
                       static_cast<std::uint64_t>(k_most_steps),
                       "solver steps from a path's last measurement to a forecast");
}

Outlook::Outlook(const Equation& equation)
    : equation_(equation),
      nonlinear_(equation.nonlinear()),
      moment_solver_(equation),
      particle_solver_(equation, true) {}

void Outlook::start(const Moments& moments) {
  on_grid_.moments = moments;
  on_grid_.particles.clear();
  steps_ = 0;
}

// Every forecast uses the same noise, so that it is a smooth function of the history.
void Outlook::step(State& state, double length) {
  base::Random random(1, steps_);
  if (state.particles.empty()) {
    before_ = state.moments;
    moment_solver_.step(state.moments, length);
    if (!nonlinear_ || state.moments.largest_variance() < k_straight_variance) return;
    state.particles = particle_solver_.draw(before_, k_particles, random);
  }
  particle_solver_.step(state.particles, length, random);
}

void Outlook::write(double lead, Predictions& out, std::size_t row) {
  require_reachable(equation_, lead);
  const sde::Stretch stretch(lead, equation_.step);
  for (; steps_ < stretch.whole; ++steps_) step(on_grid_, equation_.step);
  if (stretch.rest > 0) step(between_ = on_grid_, stretch.rest);
  const auto& [moments, particles] = stretch.rest > 0 ? between_ : on_grid_;

  base::Random random(2);
  std::vector<double> measured;
  if (!particles.empty()) measured = particle_solver_.measured(particles, random);
  for (int c = 0; c < equation_.dimension(); ++c) {
    const std::span<double> cell = out.at(row, c);
    if (particles.empty()) {
      const Marginal marginal(moments.mean(c), moment_solver_.measurement_variance(moments, c),
                              moments.third(c));
      cell[0] = moments.mean(c);
      for (std::size_t q = 1; q < cell.size(); ++q) cell[q] = marginal.quantile(out.scores[q - 1]);
    } else {
      const std::span<double> own = std::span(measured).subspan(c * k_particles, k_particles);
      cell[0] = 0;
      for (const double x : own) cell[0] += x / k_particles;
      if (std::isfinite(cell[0])) std::ranges::sort(own);
      for (std::size_t q = 1; q < cell.size(); ++q) cell[q] = quantile_of(own, out.scores[q - 1]);
    }
    for (double& value : cell) value = equation_.axes[c].unscaled(value);
  }
}

}  // namespace driftline::paths::equation

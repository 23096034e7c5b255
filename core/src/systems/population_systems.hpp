#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "base/random.hpp"
#include "driftline/systems.hpp"
#include "transport/sample.hpp"

namespace driftline::simulation {

// Simulates dX = g(X) dt + sigma dW in the plane from a standard normal start, by the
// Euler-Maruyama scheme.
struct PopulationSystem {
  static constexpr double k_step = 0.01;
  using Point = std::array<double, 2>;

  [[nodiscard]] SystemInfo info() const;

  // Draws a fresh sample at every time.
  [[nodiscard]] Table simulate(const SimulateOptions& options) const;

  // Where members multiply, the result is a sample of their descendants. Throws unless the duration
  // is a whole number of steps.
  [[nodiscard]] transport::Sample move(transport::Sample points, double duration,
                                       base::Random random) const;

  const char* name;
  const char* description;
  Point (*drift)(Point x);
  double sigma;
  std::vector<double> times;            // These are sampled unless others are asked for.
  double (*growth)(Point x) = nullptr;  // This is the rate at which members multiply, if they do.
};

[[nodiscard]] std::span<const PopulationSystem> population_systems();

// Returns null if there is none of that name.
[[nodiscard]] const PopulationSystem* find_population_system(std::string_view name);

}  // namespace driftline::simulation

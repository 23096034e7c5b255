#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/executor.hpp"
#include "snapshots/data/normalisation.hpp"
#include "snapshots/growth/growth_field.hpp"

namespace driftline::snapshots {

// This is a trained SDE with any growth, used in the data's units. A point is its coordinates, then
// its covariates, which moving leaves as they are.
struct SnapshotModel {
  static constexpr const char* k_type = "snapshot-sde";  // This is its name in model files.

  [[nodiscard]] static SnapshotModel load(const storage::ModelFile& file,
                                          const table::Schema& schema);
  void save(storage::ModelFile& file) const;

  enum class Route {
    marginals,  // No time changes the result at another.
    paths,      // The solver passes through every time, so that a point's results form a path.
  };

  // These are the members at one time, in the order that they were given.
  struct Members {
    transport::Sample points;
    std::vector<double> log_weights;  // A weight is a member's expected number of descendants.
  };

  // Moves the points, seen at `from`, to each of `times`, which increase from there. Throws if the
  // simulation blows up or would take too many solver steps.
  [[nodiscard]] std::vector<Members> follow(const transport::Sample& points, double from,
                                            std::span<const double> times, Route route,
                                            std::uint64_t seed, base::Executor& executor) const;

  // This is a plain sample of the population, with the member that each point comes from.
  struct Drawn {
    transport::Sample points;
    std::vector<std::size_t> origins;
  };

  // Returns a plain sample at each time. Where members grow, it is drawn from them by weight, and
  // each condition keeps its number of points.
  [[nodiscard]] std::vector<Drawn> forecast(const transport::Sample& points, double from,
                                            std::span<const double> times, std::uint64_t seed,
                                            base::Executor& executor) const;

  // Returns the drift of each coordinate at each point, at the time of its row.
  [[nodiscard]] transport::Sample drift(const transport::Sample& points,
                                        std::span<const double> times) const;

  // Returns the noise of each coordinate at each point.
  [[nodiscard]] transport::Sample noise(const transport::Sample& points) const;

  // Returns the rate of growth at each point, at the time of its row.
  [[nodiscard]] std::vector<double> growth_rates(const transport::Sample& points,
                                                 std::span<const double> times) const;

  // Returns each coordinate's noise. Where that depends on the state, this is its coefficient.
  [[nodiscard]] std::vector<double> sigma() const;

  // Has a line for each coordinate, such as "dx/dt = 12 - 4*x", unless the drift is a network.
  [[nodiscard]] std::string formula(const table::Schema& schema) const;

  // Has a line for each coordinate, such as "noise of x = 0.4*x", unless all noise is constant.
  [[nodiscard]] std::string noise_formula(const table::Schema& schema) const;

  Normalisation normalisation;
  sde::Sde sde;
  std::optional<GrowthField> growth;
};

}  // namespace driftline::snapshots

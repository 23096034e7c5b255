#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/executor.hpp"
#include "snapshots/normalisation.hpp"
#include "storage/model_file.hpp"

namespace driftline::snapshots {

// A trained SDE, used in the data's units.
struct SnapshotModel {
  static constexpr const char* k_type = "snapshot-sde";  // its name in model files

  [[nodiscard]] static SnapshotModel load(const storage::ModelFile& file, std::size_t coordinates);
  void save(storage::ModelFile& file) const;

  enum class Route {
    marginals,  // no time changes the result at another
    paths,      // the solver passes through every time, so that a point's results form a path
  };

  // The points, seen at `from`, moved to each of `times`, which increase from there. Throws if the
  // simulation blows up or would take too many steps.
  [[nodiscard]] std::vector<transport::Sample> move(const transport::Sample& points, double from,
                                                    std::span<const double> times, Route route,
                                                    std::uint64_t seed,
                                                    base::Executor& executor) const;

  // At each point, at the time of its row.
  [[nodiscard]] transport::Sample drift(const transport::Sample& points,
                                        std::span<const double> times) const;

  [[nodiscard]] std::vector<double> sigma() const;

  // A line for each coordinate, such as "dx/dt = 12 - 4*x". Empty for a network.
  [[nodiscard]] std::string formula(const table::Schema& schema) const;

  Normalisation normalisation;
  sde::Sde sde;
};

}  // namespace driftline::snapshots

#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "model/model_file.hpp"
#include "net/threads.hpp"
#include "snapshots/frame.hpp"

namespace driftline {

// A trained SDE, used in the data's units.
struct SnapshotModel {
  [[nodiscard]] static SnapshotModel load(const ModelFile& file, std::size_t coordinates);
  void save(ModelFile& file) const;

  enum class Route {
    marginals,  // no time changes the result at another
    paths,      // the solver passes through every time, so that a point's results form a path
  };

  // The points, seen at `from`, moved to each of `times`, which increase from there. Throws if the
  // simulation blows up or would take too many steps.
  [[nodiscard]] std::vector<Sample> move(const Sample& points, double from,
                                         std::span<const double> times, Route route,
                                         std::uint64_t seed, Threads& threads) const;

  // At each point, at the time of its row.
  [[nodiscard]] Sample drift(const Sample& points, std::span<const double> times) const;

  [[nodiscard]] std::vector<double> sigma() const;

  // A line for each coordinate, such as "dx/dt = 12 - 4*x". Empty for a network.
  [[nodiscard]] std::string formula(const Schema& schema) const;

  Frame frame;
  Sde sde;
};

}  // namespace driftline

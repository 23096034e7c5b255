#pragma once

#include <compare>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "table/dataset/dataset.hpp"

namespace driftline::paths {

// A measurement so far from its path's others that it was taken for a mistake, and set aside.
struct WildCell {
  std::size_t path;
  double time;
  std::size_t coordinate;
  double value;

  auto operator<=>(const WildCell&) const = default;
};

// What the user should be told about a fit or some forecasts.
struct Caveats {
  bool early = false;   // Some times come before a path's first record.
  bool beyond = false;  // Some times lie beyond the horizon of training.
  std::set<WildCell> wild;

  void add(const Caveats& other);

  // Appends the caveats to `notes`. `ids` may be empty, and `horizon` is in the data's units.
  void write(const table::Schema& schema, const std::vector<std::string>& ids, double horizon,
             std::vector<std::string>& notes) const;
};

}  // namespace driftline::paths

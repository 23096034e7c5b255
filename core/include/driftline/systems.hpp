#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

struct SimulateOptions {
  std::optional<int> count;       // This counts the paths, or the points in each snapshot.
  std::optional<double> observe;  // Each later time of a path is seen with this chance.
  std::optional<Times> times;     // These replace the system's own, and must lie on its grid.
  std::vector<double> start;      // This fixed starting point replaces a random one.
  std::uint64_t seed = 0;
  int threads = 0;  // 0 uses every core.
};

struct SystemInfo {
  std::string name;
  Kind kind = Kind::paths;
  std::string description;
  std::vector<std::string> coordinates;
  double step = 0;            // This is the spacing of its grid of times.
  std::vector<double> sigma;  // This is the true noise of a system of snapshots.
};

[[nodiscard]] std::vector<SystemInfo> systems();

// One seed gives the same paths whatever `observe` is, so `observe = 1` shows what was hidden.
[[nodiscard]] Table simulate(std::string_view system, const SimulateOptions& options = {});

// Returns the exact conditional mean of each path of `data`, laid out as a forecast is. For
// snapshots, it returns the points of `data`, moved by the system itself.
[[nodiscard]] Table truth(std::string_view system, const Table& data, const Times& times,
                          const std::optional<Time>& until = {});

}  // namespace driftline

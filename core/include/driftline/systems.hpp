#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

struct SimulateOptions {
  std::optional<int> count;       // paths, or points in each snapshot
  std::optional<double> observe;  // paths: the chance that a later time is seen
  std::optional<Times> times;     // in place of the system's own; they lie on its grid
  std::vector<double> start;      // a fixed starting point, in place of a random one
  std::uint64_t seed = 0;
  int threads = 0;  // 0 uses every core
};

struct SystemInfo {
  std::string name;
  Kind kind = Kind::paths;
  std::string description;
  std::vector<std::string> coordinates;
  double step = 0;            // of its grid
  std::vector<double> sigma;  // snapshots: the true noise
};

[[nodiscard]] std::vector<SystemInfo> systems();

// One seed gives the same paths whatever `observe` is, so `observe = 1` shows what was hidden.
[[nodiscard]] Table simulate(std::string_view system, const SimulateOptions& options = {});

// The exact conditional mean of each path of `data`, laid out as a forecast is. For
// snapshots: the points of `data`, moved by the system itself.
[[nodiscard]] Table truth(std::string_view system, const Table& data, const Times& times,
                          const std::optional<Time>& until = {});

}  // namespace driftline

#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/random.hpp"
#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::scoring {

// These are the exact answers of a simulated system, which `evaluate` can score against.
struct Truth {
  // For paths: the times to score, and one path's conditional mean of each coordinate at them.
  std::vector<double> grid;
  std::function<std::vector<double>(const table::Dataset&, std::size_t path,
                                    std::optional<double> until)>
      expect;

  // For snapshots: the points after the system has moved them for some time.
  std::function<transport::Sample(const transport::Sample&, double duration, base::Random)> move;
};

}  // namespace driftline::scoring

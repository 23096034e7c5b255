#pragma once

#include <vector>

#include "transport/sample.hpp"

namespace driftline::transport {

// Islands are the clusters of a sample that nearly empty gaps divide from each other.
struct Islands {
  int count = 1;
  std::vector<int> of_point;
};

// Cuts the sample in two wherever its density along some direction has a deep valley, and goes on
// within each part. Clusters that merely overlap stay together, and so do a few stray points.
[[nodiscard]] Islands find_islands(const Sample& sample);

}  // namespace driftline::transport

#pragma once

#include <span>
#include <vector>

namespace driftline::transport {

struct Shipment {
  int from = 0;
  int to = 0;
  double mass = 0;
};

// The cheapest way to move a unit of mass, spread evenly over the rows of a matrix of non-negative
// costs, evenly onto its columns.
[[nodiscard]] std::vector<Shipment> cheapest_plan(std::span<const float> costs, int rows,
                                                  int columns);

}  // namespace driftline::transport

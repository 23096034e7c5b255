#pragma once

#include <vector>

#include "transport/sample.hpp"

namespace driftline::transport {

// Semi-relaxed entropic transport, by Sinkhorn's algorithm (Chizat et al. 2018). Every point of
// `to` receives its share of the mass, but a point of `from` may send more or less than its own.
// Moving costs the squared distance, and changing the mass costs `stiffness` times its
// Kullback-Leibler divergence. Returns the factor by which each point of `from` changes its mass.
[[nodiscard]] std::vector<double> unbalanced_masses(const Sample& from, const Sample& to,
                                                    double stiffness);

}  // namespace driftline::transport

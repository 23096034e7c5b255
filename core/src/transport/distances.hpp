#pragma once

#include <cstddef>
#include <vector>

#include "transport/sample.hpp"

namespace driftline::transport {

// W1 is exact up to this many pairs of points, whose costs take 100 MB.
constexpr std::size_t k_exact_pairs = 25'000'000;

struct Distance {
  double value = 0;
  bool estimated = false;  // It comes from random subsamples, which overstates it a little.
};

// The Wasserstein-1 distance under the Euclidean metric. Neither sample may be empty.
[[nodiscard]] Distance wasserstein(const Sample& a, const Sample& b,
                                   std::size_t exact_pairs = k_exact_pairs);

// Does the same on a line, where it is exact at any size.
[[nodiscard]] double wasserstein(std::vector<double> a, std::vector<double> b);

// 2 E|a - b| - E|a - a'| - E|b - b'| over all pairs, of subsamples where a sample has more than
// 5,000 points. Unlike W1 in many dimensions, it does not reward a sample for being too narrow.
[[nodiscard]] double energy_distance(const Sample& a, const Sample& b);

// For each observed point y, E|x - y|^p - E|x - x'|^p / 2 over the forecast's distinct points.
// Any p below 2 makes the true law best; p = 1/4 sees differences of shape that p = 1 misses.
[[nodiscard]] std::vector<double> energy_scores(const Sample& forecast, const Sample& observed);

}  // namespace driftline::transport

#pragma once

#include <algorithm>

namespace driftline::training {

// The learning rate's share of its peak: a short warm-up while the optimiser's estimates settle,
// then a straight line to zero.
inline double rate_share(int step, int steps) {
  constexpr double k_warm_up = 50;
  return std::min(1.0, (step + 1) / k_warm_up) * (steps - step) / steps;
}

// A batch is cut into this many shards whatever the thread count, and their gradients are added in
// order. Fewer than 16 rows a shard would starve the kernels.
inline int shard_count(int batch) { return batch < 512 ? std::clamp(batch / 16, 1, 8) : 16; }

}  // namespace driftline::training

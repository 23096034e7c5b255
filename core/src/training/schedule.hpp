#pragma once

#include <algorithm>

namespace driftline::training {

// Returns the learning rate as a share of its peak. It warms up briefly while the optimiser's
// estimates settle, and then decays linearly to zero.
inline double rate_share(int step, int steps) {
  constexpr double k_warm_up = 50;
  return std::min(1.0, (step + 1) / k_warm_up) * (steps - step) / steps;
}

// A batch is cut into this many shards whatever the thread count, and their gradients are added in
// order. A shard has at least `fewest_rows` rows, since fewer would starve the kernels.
inline int shard_count(int batch, int fewest_rows) {
  const int most = batch / fewest_rows;
  return most < 32 ? std::clamp(most, 1, 8) : 16;
}

}  // namespace driftline::training

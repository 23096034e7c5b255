#pragma once

#include <cstdint>

#include "driftline/table.hpp"

namespace driftline::experiments {

// Optimal-transport flow matching (Tong et al. 2024). Trains on `train`, and moves the points of
// `start`, which have one time, to the time `to`.
[[nodiscard]] Table flow_match(const Table& train, const Table& start, double to,
                               std::uint64_t seed, int iterations);

}  // namespace driftline::experiments

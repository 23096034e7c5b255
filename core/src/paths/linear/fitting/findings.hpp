#pragma once

#include "paths/linear/fitting/spectrum.hpp"
#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {

// What a fitted channel has found in these paths, which are on its scale.
[[nodiscard]] Findings describe_channel(const Channel& channel, const Periods& periods,
                                        const Observations& paths);

}  // namespace driftline::paths::linear

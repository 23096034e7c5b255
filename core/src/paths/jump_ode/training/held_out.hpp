#pragma once

#include "driftline/reports.hpp"
#include "paths/jump_ode/training/window_sampler.hpp"

namespace driftline::paths {

// Rescales each side of each coordinate's band so that 5% of the held-out values lie beyond it.
void calibrate_bands(JumpOde& model, const WindowSampler& windows, base::Executor& executor);

[[nodiscard]] PathScores score_held_out(const JumpOde& model, const WindowSampler& windows,
                                        const std::vector<std::string>& coordinates,
                                        base::Executor& executor);

}  // namespace driftline::paths

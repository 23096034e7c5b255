#pragma once

#include "paths/jump_ode/training/window_sampler.hpp"

namespace driftline::paths::jump_ode {

// Rescales each side of each coordinate's band so that 5% of the held-out values lie beyond it.
void calibrate_bands(JumpOde& model, const WindowSampler& windows, base::Executor& executor);

}  // namespace driftline::paths::jump_ode

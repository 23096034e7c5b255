#pragma once

#include "driftline/options.hpp"

namespace driftline::paths::jump_ode {

// Fills the fields left empty with the paper's settings, where a preset, a variant or the published
// architecture is asked for. Throws `bad_option` on options that contradict each other.
void apply_presets(Options& options);

}  // namespace driftline::paths::jump_ode

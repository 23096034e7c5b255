#pragma once

#include "driftline/reports.hpp"
#include "paths/episodes.hpp"

namespace driftline {

// Rescales each side of each coordinate's band so that 5% of the held-out values lie beyond it.
void calibrate_bands(JumpOde& model, const Episodes& episodes, Threads& threads);

[[nodiscard]] PathScores score_held_out(const JumpOde& model, const Episodes& episodes,
                                        const std::vector<std::string>& coordinates,
                                        Threads& threads);

}  // namespace driftline

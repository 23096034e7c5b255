#pragma once

#include <memory>

#include "snapshots/sde_learner.hpp"

namespace driftline::snapshots {

// Learns by simulating from one snapshot and matching the result to a later one.
[[nodiscard]] std::unique_ptr<SdeLearner> match_learner(TrainingPoints population,
                                                        const PreparedTable& prepared,
                                                        const Options& options,
                                                        base::Executor& executor);

// Learns by the weak form of the Fokker-Planck equation, against critics (Ma, Liu, Zha and Zhou
// 2021).
[[nodiscard]] std::unique_ptr<SdeLearner> weak_form_learner(TrainingPoints population,
                                                            const PreparedTable& prepared,
                                                            const Options& options,
                                                            base::Executor& executor);

}  // namespace driftline::snapshots

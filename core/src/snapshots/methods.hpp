#pragma once

#include <memory>

#include "snapshots/sde_learner.hpp"

namespace driftline::snapshots {

// Simulate and match: every family of drifts trains for a while, and then the chosen one alone.
[[nodiscard]] std::unique_ptr<SdeLearner> match_learner(const table::Dataset& data,
                                                        const Normalisation& normalisation,
                                                        const Options& options,
                                                        base::Executor& executor);

// The weak form against critics (Ma, Liu, Zha and Zhou 2021).
[[nodiscard]] std::unique_ptr<SdeLearner> weak_form_learner(const table::Dataset& data,
                                                            const Normalisation& normalisation,
                                                            const Options& options,
                                                            base::Executor& executor);

}  // namespace driftline::snapshots

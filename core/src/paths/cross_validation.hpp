#pragma once

#include "training/forecaster.hpp"

namespace driftline::paths {

// Scores forecasts by models that never saw what they forecast. Subjects are left out a fold at a
// time, and series are cut at rolling origins. The folds run side by side.
[[nodiscard]] Evaluation cross_validate(const training::Query& query, const Options& options,
                                        const CrossValidateOptions& request);

}  // namespace driftline::paths

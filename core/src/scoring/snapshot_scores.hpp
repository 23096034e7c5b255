#pragma once

#include <span>

#include "base/executor.hpp"
#include "driftline/reports.hpp"
#include "transport/sample.hpp"

namespace driftline::scoring {

// Scores a forecast that began as `start`. The floor is the mean W1 of `perfect`, which are
// forecasts by the true system. Without any, it is estimated from parts of the observed points, for
// samples of the sizes of these two. Where the observed points all coincide, there is no ratio of
// spreads, and it is given as 0.
[[nodiscard]] SnapshotScore score_snapshot(double time, const transport::Sample& forecast,
                                           const transport::Sample& observed,
                                           const transport::Sample& start,
                                           std::span<const transport::Sample> perfect,
                                           base::Executor& executor);

}  // namespace driftline::scoring

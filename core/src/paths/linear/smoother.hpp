#pragma once

#include "paths/linear/linear_model.hpp"

namespace driftline::paths::linear {

// As `predict`, but each answer also uses the path's later visible measurements. It is the
// fixed-interval smoother of Durbin and Koopman (2012), section 4.4.
void smooth(const LinearModel& model, const table::Dataset& data,
            std::span<const PathQuery> queries, base::Executor& executor, Predictions& out);

}  // namespace driftline::paths::linear

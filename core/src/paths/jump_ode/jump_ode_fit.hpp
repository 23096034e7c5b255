#pragma once

#include "paths/candidate.hpp"
#include "paths/folds.hpp"
#include "paths/wild_values.hpp"

namespace driftline::paths::jump_ode {

// Whether the options ask for the published model, which takes the table as it is.
[[nodiscard]] bool follows_paper(const Options& options);

// Trains a network on each fold. The table and the executor must outlive the fit.
[[nodiscard]] std::unique_ptr<Candidate> fit_jump_ode(const table::Dataset& data,
                                                      const std::vector<Fold>& folds,
                                                      std::vector<ChangeLimit> limits,
                                                      const Options& options,
                                                      base::Executor& executor);

}  // namespace driftline::paths::jump_ode

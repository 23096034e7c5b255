#pragma once

#include <memory>
#include <vector>

#include "paths/candidate.hpp"
#include "paths/folds.hpp"
#include "paths/wild_values.hpp"

namespace driftline::paths::equation {

// Starts the fit of an equation. The table, the folds and the executor must outlive it.
//
// With `model=sde`, it throws if an equation cannot serve the table. Otherwise it is a quick try:
// it returns null for such a table, and ends having learned nothing unless a few rows show a sparse
// drift that the linear model lacks.
[[nodiscard]] std::unique_ptr<Candidate> fit_equation(
    const table::Dataset& data, const DataStats& stats, const std::vector<Fold>& folds,
    std::vector<Domain> domains, std::vector<ChangeLimit> limits, const Options& options,
    base::Executor& executor);

}  // namespace driftline::paths::equation

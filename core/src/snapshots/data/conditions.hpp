#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace driftline::snapshots {

// Sorts points into conditions by their covariates, and returns the points' indices for each.
// Members never pass from one condition to another, so only points of one condition are compared.
//
// `values` is rows of `width` numbers, whose covariates start at column `first`. A condition is a
// distinct row of covariates. Where that would leave under about ten points for each of `times`
// snapshots, as a continuous dose does, covariates are first cut into bins at their quantiles.
[[nodiscard]] std::vector<std::vector<std::size_t>> split_by_condition(
    std::span<const double> values, std::size_t width, std::size_t first, std::size_t times = 1);

}  // namespace driftline::snapshots

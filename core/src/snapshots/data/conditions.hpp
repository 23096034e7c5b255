#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// Sorts points into conditions by their covariates, and returns the points' indices for each.
// Members never pass from one condition to another, so only points of one condition are compared.
//
// `values` is rows of `width` numbers, whose covariates start at column `first`. A condition is a
// distinct row of covariates. Where that would leave under about ten points for each of `times`
// snapshots, as a continuous dose does, covariates are first cut into bins at their quantiles.
[[nodiscard]] std::vector<std::vector<std::size_t>> split_by_condition(
    std::span<const double> values, std::size_t width, std::size_t first, std::size_t times = 1);

// Names the condition of these points, as in "arm=treated, dose=1 to 2".
[[nodiscard]] std::string condition_name(const transport::Sample& points,
                                         const table::Schema& schema);

// A trial may give its first sample a name of its own, such as "baseline", which no later sample
// has. Nothing shows how such members move, so this returns the table with a copy of that sample
// under each later condition. It returns nothing for any other table.
[[nodiscard]] std::optional<table::Dataset> with_shared_baseline(const table::Dataset& data);

}  // namespace driftline::snapshots

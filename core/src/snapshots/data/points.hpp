#pragma once

#include <vector>

#include "table/dataset/dataset.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// These read the model's coordinates and covariates in a table of points, and each row's time. Both
// throw `bad_table`.
[[nodiscard]] transport::Sample read_points(const Table& points, const table::Schema& schema);
[[nodiscard]] std::vector<double> read_point_times(const Table& points,
                                                   const table::Schema& schema);

}  // namespace driftline::snapshots

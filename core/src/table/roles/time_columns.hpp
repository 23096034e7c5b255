#pragma once

#include <optional>

#include "table/dataset/dataset.hpp"

namespace driftline::table {

// Where each row is a path and the names of the columns are its times, gives the same data with a
// row for each path and time, and names its id and time in `options`. `trained` may be null.
[[nodiscard]] std::optional<Table> unpivoted(const Table& table, TableOptions& options,
                                             const Schema* trained);

}  // namespace driftline::table

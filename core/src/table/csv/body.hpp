#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"
#include "table/csv/dialect.hpp"

namespace driftline::table {

// Reads the rows below the header. A column holds numbers if every cell is a plain number or
// missing, and otherwise text.
[[nodiscard]] std::vector<Column> read_body(std::string_view text, const Dialect& dialect,
                                            const TableOptions& options);

}  // namespace driftline::table

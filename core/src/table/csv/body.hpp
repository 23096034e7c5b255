#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"
#include "table/csv/dialect.hpp"

namespace driftline::table {

// The rows below the header. A column holds numbers if every cell is a plain number or missing, and
// otherwise text.
[[nodiscard]] std::vector<Column> read_body(std::string_view text, const Dialect& dialect,
                                            const TableOptions& options);

// Ids keep their exact text, so that 007 is not 7.
[[nodiscard]] bool holds_ids(const std::string& name, const TableOptions& options);

}  // namespace driftline::table

#pragma once

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

// Finds the column of the time, or the several that it is spread over, and takes them from
// `columns`. `trained` may be null.
[[nodiscard]] Columns take_time_columns(FreeColumns& columns, const TableOptions& options,
                                        const Schema* trained);

// Joins the cells of some columns into one column of text, with `k_cell_break` between them.
[[nodiscard]] Column joined(const Columns& columns);

// As numbers, 20240131 and 20240201 would lie 70 days apart. So too for 202401 and 202401311830.
// Where a model was trained on numbers, it takes more to count as dates.
[[nodiscard]] bool holds_compact_dates(const Column& column, bool numbers_expected);

}  // namespace driftline::table

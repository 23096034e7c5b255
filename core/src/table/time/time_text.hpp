#pragma once

#include <optional>

#include "table/time/time_axis.hpp"

namespace driftline::table {

// Reads a column of text, whose times must all have one form. Where neither the options nor the
// column settle the order of day and month, it is that of the `trained` form.
[[nodiscard]] TimeAxis read_time_text(const Column& column, const TableOptions& options,
                                      const TimeForm& trained);

}  // namespace driftline::table

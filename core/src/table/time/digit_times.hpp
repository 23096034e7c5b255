#pragma once

#include "table/time/time_axis.hpp"

namespace driftline::table {

// Refuses plain numbers that may be dates such as 240131 or clocks such as 0845, since as numbers
// they would have false gaps. `padded` says that some were written with leading zeros.
void require_plain_numbers(const TimeAxis& axis, bool padded);

}  // namespace driftline::table

#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::table {

// Gives the order of day and month in a form such as "%d/%m/%Y".
[[nodiscard]] std::optional<DateOrder> order_of(const TimeForm& form);

// Adds detail to the pattern where it is too coarse for these times.
[[nodiscard]] std::vector<std::string> format_stamps(std::span<const double> times,
                                                     const TimeForm& form);

[[nodiscard]] bool is_month_end(double time, int offset);

// Gives the time some calendar months later. The 31st becomes the last day of a shorter month, and
// in a table of month ends, the end of one month leads to the end of another.
[[nodiscard]] double add_months(double time, int months, const TimeForm& form);

}  // namespace driftline::table

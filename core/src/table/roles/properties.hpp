#pragma once

#include "table/roles/fields.hpp"

// A property is a field that is constant within each path, and so becomes a covariate unasked.
namespace driftline::table {

[[nodiscard]] bool varies(const Field& field);

// A value that comes once and late is an outcome, not a property.
[[nodiscard]] bool is_property(const Field& field, const Placement& placement, const Dataset& data);

// Whether a property of text, such as "< 5" and ">= 5", only names ranges of a numeric one.
[[nodiscard]] bool names_ranges(const Field& text, const Field& numbers,
                                const Placement& placement);

// Refuses a field that would be a property but for a stray cell.
void refuse_stray_cell(const Field& field, const Placement& placement, const Dataset& data);

// Refuses a property that tells when its path ends, such as a time of death. Nobody knows that at
// the time of a forecast, so a model that used it would seem better than it is.
void refuse_leak(const Field& field, const Placement& placement, const Dataset& data);

}  // namespace driftline::table

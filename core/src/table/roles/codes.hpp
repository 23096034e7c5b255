#pragma once

#include <span>

#include "table/dataset/dataset.hpp"
#include "table/roles/fields.hpp"

namespace driftline::table {

// Refuses a far-out value that keeps recurring, such as -999, unless the schema says that it is
// real. A table for a trained model may be too small to show what is far out, so with `nines_only`
// just the best-known codes count.
void refuse_missing_codes(std::span<const Field> fields, const Placement& placement,
                          const Dataset& data, bool nines_only);

}  // namespace driftline::table

#pragma once

#include <span>

#include "table/roles/fields.hpp"

// In snapshots, a field with a few levels may be a condition, such as an arm, which a member never
// leaves and the model must see. Or it may be a label, such as a cell type, which a member may
// change.
namespace driftline::table {

// Says whether the field's text or its name shows that it groups members, and measures nothing.
[[nodiscard]] bool groups_members(const Field& field);

// Says whether such a field is a condition, and not a label. Refuses the table if pooling the
// levels and keeping them apart would give different models, and nothing shows which is right.
[[nodiscard]] bool is_condition(const Field& field, std::span<const Field* const> coordinates,
                                const Dataset& data);

// Says whether a field of numbers that passes for a coordinate is a code for the arms of a trial.
[[nodiscard]] bool codes_conditions(const Field& field, std::span<const Field* const> coordinates,
                                    const Dataset& data);

}  // namespace driftline::table

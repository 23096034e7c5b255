#pragma once

#include <string>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"
#include "table/roles/placement.hpp"

namespace driftline::table {

// Notes the row of the table that each point of the snapshots comes from.
void keep_rows(const Placement& placement, Dataset& data);

// Keeps the known rates of growth. Refuses a point that lacks one.
void keep_rates(const Column& column, const Placement& placement, Dataset& data);

// Keeps the members' id and labels, which are among those `columns` that the model does not read.
// The id is the first that tells the members of each snapshot apart, and any `id` is tried first.
void keep_labels(const Column* id, Columns columns, Dataset& data);

// Makes sure that the column of this name is among the labels, and puts it first.
void keep_label(const Table& table, const std::string& name, Dataset& data);

// These are the distinct values of a label, in natural order.
struct MemberLevels {
  std::vector<std::string> names;
  std::vector<int> of_point;  // This is negative where a point has no label.
};

// Refuses a column with no value, or with so many that it cannot be a label.
[[nodiscard]] MemberLevels member_levels(const Column& label, const Dataset& data);

}  // namespace driftline::table

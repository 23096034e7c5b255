#pragma once

#include <vector>

#include "table/dataset/dataset.hpp"
#include "table/roles/fields.hpp"

namespace driftline::table {

// Both give the fields that a model reads: its coordinates, then its covariates, then its events.

// Decides each field's role, and writes the names into the dataset's schema.
[[nodiscard]] std::vector<Field> choose_roles(std::vector<Field> fields, const Placement& placement,
                                              const TableOptions& options, Dataset& data);

// Finds the fields that the dataset's schema names.
[[nodiscard]] std::vector<Field> match_roles(std::vector<Field> fields, Dataset& data);

// Naming a model's columns again is harmless, but their roles cannot change.
void require_same_roles(const TableOptions& options, const Schema& trained);

}  // namespace driftline::table

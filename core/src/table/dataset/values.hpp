#pragma once

#include <vector>

#include "table/dataset/dataset.hpp"
#include "table/roles/fields.hpp"

namespace driftline::table {

// Writes the fields into the dataset. Repeats at one point are averaged, and those of events added.
// Points that a model cannot use go: empty ones of paths, and incomplete ones of snapshots.
void fill_values(std::vector<Field> fields, EmptyRows empty, Dataset& data);

// Gives the points of each snapshot a shuffled order that depends only on how their values rank.
void shuffle_snapshots(Dataset& data);

}  // namespace driftline::table

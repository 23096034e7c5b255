#pragma once

#include <string>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

// This says whether a table follows subjects, and by which column.
struct Subjects {
  Kind kind = Kind::paths;
  const Column* id = nullptr;     // Paths have this column, unless there is only one.
  const Column* label = nullptr;  // This column, if any, names the points of snapshots.
};

// Takes the id, and other columns that only label rows, from `columns`. `variables` is null in the
// wide layout, and `trained` before training.
[[nodiscard]] Subjects take_subjects(FreeColumns& columns, const std::vector<double>& times,
                                     const Levels* variables, const TableOptions& options,
                                     const Schema* trained, std::vector<std::string>& notes);

}  // namespace driftline::table

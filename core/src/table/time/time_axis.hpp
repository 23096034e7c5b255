#pragma once

#include <string>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

struct TimeAxis {
  std::string name;  // of the column, or of several with commas between
  TimeForm form;
  std::vector<double> times;  // one a row; NaN where the row has none
};

// Finds the time among the columns, takes it from them and reads it. `trained` may be null.
[[nodiscard]] TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options,
                                      const Schema* trained, std::vector<std::string>& notes);

}  // namespace driftline::table

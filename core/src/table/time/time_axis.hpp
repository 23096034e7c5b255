#pragma once

#include <string>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

struct TimeAxis {
  std::string name;  // This names the column, or several with commas between.
  TimeForm form;
  std::vector<double> times;  // Each row has one, which is NaN if it has no time.
};

// Finds the time among the columns, takes it from them and reads it. `trained` may be null.
[[nodiscard]] TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options,
                                      const Schema* trained, std::vector<std::string>& notes);

}  // namespace driftline::table

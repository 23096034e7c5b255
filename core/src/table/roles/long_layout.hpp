#pragma once

#include <optional>
#include <string>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

// One column names what was measured, and another holds the measurement.
struct LongLayout {
  const Column* values = nullptr;
  std::vector<std::string> names;  // These name the variables.
  Levels variables;
};

// Takes the two columns, if the table has them, and writes their names into `schema`. `trained` may
// be null.
[[nodiscard]] std::optional<LongLayout> take_long_layout(FreeColumns& columns,
                                                         const TableOptions& options,
                                                         const Schema* trained, Schema& schema);

}  // namespace driftline::table

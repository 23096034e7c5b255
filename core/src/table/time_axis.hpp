#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/columns.hpp"
#include "table/dataset.hpp"

namespace driftline {

struct TimeAxis {
  std::string name;  // of the column, or of several with commas between
  TimeForm form;
  std::vector<double> times;  // one a row; NaN where the row has none
};

// Finds the time among the columns, takes it from them and reads it. `trained` may be null.
[[nodiscard]] TimeAxis take_time_axis(FreeColumns& columns, const TableOptions& options,
                                      const Schema* trained);

// A number with words around it, such as "Day 3" or "24h", and its pattern: "Day %f" or "%fh".
struct WordedNumber {
  double value = 0;
  std::string pattern;
};
[[nodiscard]] std::optional<WordedNumber> parse_worded_number(std::string_view text);

}  // namespace driftline

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::table {

// A dialect is how a file spells its table, as far as its first lines tell.
struct Dialect {
  char separator = ',';
  std::optional<Decimal> decimal;
  std::vector<std::string> names;  // empty where the header names no column
  std::vector<bool> as_text;       // for each column: its cells keep their exact text
  bool hashed_ids = false;         // some ids start with #, so their lines are not comments
  std::size_t body = 0;            // where the rows start
  std::vector<std::string> notes;
};

[[nodiscard]] Dialect find_dialect(std::string_view text, const TableOptions& options);

}  // namespace driftline::table

#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::table {

// A dialect is how a file spells its table, as far as its first lines tell.
struct Dialect {
  char separator = ',';
  std::optional<Decimal> decimal;
  std::vector<std::string> names;  // A column that the header does not name has an empty one.
  std::vector<bool> as_text;       // These columns' cells keep their exact text.
  bool hashed_ids = false;         // Some ids start with #, so their lines are not comments.
  std::size_t body = 0;            // The rows start at this offset.
  std::vector<std::string> notes;
};

// Ids keep their exact text, so that 007 is not 7. So do times such as 0845, which is no number.
[[nodiscard]] bool keeps_text(const std::string& name, std::span<const std::string> cells,
                              const TableOptions& options);

[[nodiscard]] Dialect find_dialect(std::string_view text, const TableOptions& options);

}  // namespace driftline::table

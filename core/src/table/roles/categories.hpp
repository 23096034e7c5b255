#pragma once

#include <string>
#include <vector>

#include "table/columns.hpp"

namespace driftline::table {

// These are the texts of a column in natural order, with those that differ only in letter case or a
// closing period as one.
struct Categories {
  std::vector<std::string> names;
  std::vector<Index> of_level;
};
[[nodiscard]] Categories categories_of(const std::vector<std::string>& texts,
                                       const std::vector<Index>& counts);

// Unicode spells some letters in two ways that look alike: with the accent as a character of its
// own, or in full width. Two such names would silently split one variable or level.
void refuse_look_alikes(const std::vector<std::string>& names);

}  // namespace driftline::table

#pragma once

#include <string>
#include <string_view>
#include <vector>

// Errors and notes write an option in backticks, by the name of its field and perhaps with a value:
// `steps` or `date_order=day-first`. Each interface then spells it as its own users give it.
namespace driftline::base {

// Puts users' text in quotes, shortened and without control characters. A backtick becomes an
// apostrophe, so that the text cannot pass for an option.
[[nodiscard]] std::string in_quotes(std::string_view text);
[[nodiscard]] std::string in_quotes(const std::vector<std::string>& names);

// Gives "1 row" or "3 rows".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

}  // namespace driftline::base

#pragma once

#include <string>
#include <string_view>

namespace driftline::table {

// Turns bytes in the named encoding into UTF-8.
[[nodiscard]] std::string decoded(std::string_view bytes, const std::string& encoding);

// Refuses a picture, a workbook and the like, and text that plainly needs an `encoding`.
void require_text(std::string_view text);

}  // namespace driftline::table

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace driftline::base {

// Users' text in quotes, shortened and without control characters.
[[nodiscard]] std::string in_quotes(std::string_view text);
[[nodiscard]] std::string in_quotes(const std::vector<std::string>& names);
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

[[noreturn]] void refuse_table(const std::string& message);
[[noreturn]] void refuse_option(const std::string& message);
void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what);
void require_table_size(std::uint64_t rows, std::uint64_t columns);
void require_utf8(std::string_view text);

}  // namespace driftline::base

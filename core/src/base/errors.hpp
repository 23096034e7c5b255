#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Each of these throws `Error`. base/wording.hpp says how a message names an option.
namespace driftline::base {

[[noreturn]] void refuse_table(const std::string& message);
[[noreturn]] void refuse_option(const std::string& message);
void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what);
void require_table_size(std::uint64_t rows, std::uint64_t columns);
void require_utf8(std::string_view text);

}  // namespace driftline::base

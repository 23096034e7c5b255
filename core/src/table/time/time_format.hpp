#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "table/time/stamp.hpp"

namespace driftline::table {

// This `time_format` says that times are plain numbers, whatever they look like.
inline constexpr std::string_view k_plain_format = "%f";

// Reads a time in a format of strptime's. Digits may have lost their leading zeros, as 845 for
// %H%M.
[[nodiscard]] std::optional<Stamp> parse_formatted(std::string_view text,
                                                   const std::string& format);

// Reads a time in the format if it fits, and otherwise in any usual form that leaves no doubt. With
// an empty format this is `parse_stamp`.
[[nodiscard]] std::optional<Stamp> read_stamp(std::string_view text, const std::string& format);

}  // namespace driftline::table

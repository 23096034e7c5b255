#pragma once

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::table {

inline constexpr double k_empty_cell = std::numeric_limits<double>::quiet_NaN();
inline constexpr double k_largest_value = 1e150;  // Its square is still finite.

[[nodiscard]] bool all_empty(std::span<const double> cells);
[[nodiscard]] bool all_whole(std::span<const double> cells);  // Empty cells pass.

// Reads the whole text as programs write a number: "-1.5e3".
[[nodiscard]] std::optional<double> plain_number(std::string_view text,
                                                 Decimal mark = Decimal::point);

// Reads a number as people write it too: "1,234.5", "1 234,5", a typographic minus, TRUE and FALSE.
[[nodiscard]] std::optional<double> written_number(std::string_view text, Decimal mark);

// Gives 1 if the text is a number only with a decimal comma, and -1 if only with a point.
[[nodiscard]] int comma_evidence(std::string_view text);

// Says whether the text is empty, a usual word such as "NA", or one of `codes`.
[[nodiscard]] bool means_missing(std::string_view text, const std::vector<std::string>& codes = {});

// Writes the shortest text that reads back as the same number. `out` needs room for
// `k_number_size`.
inline constexpr std::size_t k_number_size = 32;
char* write_number(char* out, double value);
[[nodiscard]] std::string number_text(double value);

}  // namespace driftline::table

#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace driftline::base {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c + 32) : c;
}
[[nodiscard]] constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

[[nodiscard]] constexpr std::size_t leading_digits(std::string_view text) {
  return std::ranges::find_if_not(text, is_digit) - text.begin();
}

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lowered(std::string_view text);
[[nodiscard]] bool same_letters(std::string_view a, std::string_view b);
[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
[[nodiscard]] std::vector<std::string_view> split_at(std::string_view text, char separator);

// The bytes in the UTF-8 character that starts the text, or 0 if there is none (RFC 3629).
[[nodiscard]] std::size_t character_size(std::string_view text);

// A total order in which "s2" comes before "s10".
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

// Says whether a spreadsheet would run this text, once any apostrophes before it are gone. Such
// text is written with one more apostrophe, and read with one fewer.
[[nodiscard]] bool looks_like_formula(std::string_view text);

template <class Range, class Value>
[[nodiscard]] bool has(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

}  // namespace driftline::base

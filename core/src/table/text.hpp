#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace driftline {

[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
[[nodiscard]] constexpr char to_lower(char c) {
  return is_upper(c) ? static_cast<char>(c + 32) : c;
}
[[nodiscard]] constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }

[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::string lowered(std::string_view text);
[[nodiscard]] bool same_letters(std::string_view a, std::string_view b);
[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);
[[nodiscard]] std::vector<std::string_view> split_at(std::string_view text, char separator);

// A total order in which "s2" comes before "s10".
[[nodiscard]] bool natural_less(std::string_view a, std::string_view b);

// Whether a spreadsheet would run this text, once any apostrophes before it are gone. Such text is
// written with one more apostrophe, and read with one fewer.
[[nodiscard]] bool looks_like_formula(std::string_view text);

template <class Range, class Value>
[[nodiscard]] bool has(const Range& range, const Value& value) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

// For messages: users' text in quotes, shortened and without control characters.
[[nodiscard]] std::string in_quotes(std::string_view text);
[[nodiscard]] std::string in_quotes(const std::vector<std::string>& names);
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

[[noreturn]] void refuse_table(const std::string& message);
void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what);
void require_utf8(std::string_view text);

// Numbers each distinct text in the order of first sight.
class LabelIndex {
 public:
  std::uint32_t add(std::string_view text);
  [[nodiscard]] std::vector<std::string> take() { return std::move(labels_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t label = 0;  // counts from 1, so that 0 is a free slot
  };
  void grow();

  std::vector<std::string> labels_;
  std::vector<Slot> slots_;
  std::uint32_t previous_ = 0;
};

}  // namespace driftline

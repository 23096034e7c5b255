#include "base/text.hpp"

namespace driftline::base {
namespace {

std::string_view take_digits(std::string_view& text) {
  while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.remove_prefix(1);
  const auto digits = text.substr(0, leading_digits(text));
  text.remove_prefix(digits.size());
  return digits;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  // Fixed-width exports pad with NUL.
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\0'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

std::size_t character_size(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned first = byte(0);
  if (first < 0x80) return 1;
  const std::size_t size = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  if (first < 0xC2 || first > 0xF4 || text.size() < size) return 0;
  const unsigned low = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const unsigned high = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  for (std::size_t i = 2; i < size; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return size;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = to_lower(c);
  return result;
}

bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](auto other) { return same_letters(word, other); });
}

std::vector<std::string_view> split_at(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (;;) {
    const auto stop = text.find(separator);
    parts.push_back(text.substr(0, stop));
    if (stop == std::string_view::npos) return parts;
    text.remove_prefix(stop + 1);
  }
}

bool natural_less(std::string_view a, std::string_view b) {
  // What both start with does not matter, but for the digits of a number that goes on.
  std::size_t shared = std::ranges::mismatch(a, b).in1 - a.begin();
  while (shared > 0 && is_digit(a[shared - 1])) --shared;
  std::string_view x = a.substr(shared);
  std::string_view y = b.substr(shared);
  while (!x.empty() && !y.empty()) {
    if (is_digit(x[0]) && is_digit(y[0])) {
      const auto m = take_digits(x);
      const auto n = take_digits(y);
      if (m != n) return m.size() != n.size() ? m.size() < n.size() : m < n;
    } else if (to_lower(x[0]) != to_lower(y[0])) {
      return static_cast<unsigned char>(to_lower(x[0])) <
             static_cast<unsigned char>(to_lower(y[0]));
    } else {
      x.remove_prefix(1);
      y.remove_prefix(1);
    }
  }
  return x.empty() && y.empty() ? a < b : x.empty();
}

bool looks_like_formula(std::string_view text) {
  const auto start = text.find_first_not_of('\'');
  return start != std::string_view::npos && has(std::string_view("=+-@\t\r"), text[start]);
}

}  // namespace driftline::base

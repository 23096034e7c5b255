#include "table/text.hpp"

#include "driftline/error.hpp"

namespace driftline {
namespace {

std::string_view take_digits(std::string_view& text) {
  while (text.size() > 1 && text[0] == '0' && is_digit(text[1])) text.remove_prefix(1);
  const auto digits = text.substr(0, std::ranges::find_if_not(text, is_digit) - text.begin());
  text.remove_prefix(digits.size());
  return digits;
}

// The bytes in the UTF-8 character that starts the text, or 0 if there is none (RFC 3629).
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

}  // namespace

std::string_view trimmed(std::string_view text) {
  // Fixed-width exports pad with NUL.
  const auto blank = [](char c) { return c == ' ' || c == '\t' || c == '\0'; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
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
  std::string_view x = a;
  std::string_view y = b;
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

std::string in_quotes(std::string_view text) {
  constexpr std::size_t k_longest = 60;
  std::string result = "\"";
  while (!text.empty() && result.size() <= k_longest) {
    const std::size_t size = character_size(text);
    const bool printable = size > 1 || (size == 1 && text[0] >= ' ' && text[0] != '\x7f');
    result += printable ? text.substr(0, size) : "?";
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return result + (text.empty() ? "\"" : "...\"");
}

std::string in_quotes(const std::vector<std::string>& names) {
  constexpr std::size_t k_most = 12;
  std::string result;
  for (std::size_t i = 0; i < std::min(names.size(), k_most); ++i) {
    result += (i > 0 ? ", " : "") + in_quotes(names[i]);
  }
  if (names.size() > k_most) result += " and " + std::to_string(names.size() - k_most) + " more";
  return result;
}

std::string counted(std::size_t count, std::string_view noun) {
  return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

void refuse_table(const std::string& message) { throw Error(ErrorCode::bad_table, message); }

void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error(ErrorCode::limit, "Too many " + std::string(what) + ": " + std::to_string(count) +
                                    ", and the limit is " + std::to_string(limit) + ".");
}

void require_utf8(std::string_view text) {
  for (auto rest = text; !rest.empty(); rest.remove_prefix(character_size(rest))) {
    if (character_size(rest) == 0) {
      refuse_table("The text " + in_quotes(text) + " is not UTF-8. Save the table as CSV UTF-8.");
    }
  }
}

std::uint32_t LabelIndex::add(std::string_view text) {
  if (!labels_.empty() && labels_[previous_] == text) return previous_;  // ids come in runs
  if (2 * labels_.size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
  for (std::size_t i = hash;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.label == 0) {
      labels_.emplace_back(text);
      slot = {hash, static_cast<std::uint32_t>(labels_.size())};
    } else if (slot.hash != hash || labels_[slot.label - 1] != text) {
      continue;
    }
    return previous_ = slot.label - 1;
  }
}

void LabelIndex::grow() {
  std::vector<Slot> larger(std::max<std::size_t>(256, 2 * slots_.size()));
  for (const Slot& slot : slots_) {
    if (slot.label == 0) continue;
    std::size_t i = slot.hash;
    while (larger[i & (larger.size() - 1)].label != 0) ++i;
    larger[i & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace driftline

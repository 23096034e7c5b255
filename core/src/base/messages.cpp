#include "base/messages.hpp"

#include <algorithm>

#include "driftline/error.hpp"
#include "driftline/table.hpp"

namespace driftline::base {
namespace {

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

void refuse_option(const std::string& message) { throw Error(ErrorCode::bad_option, message); }

void require_within(std::uint64_t count, std::uint64_t limit, std::string_view what) {
  if (count <= limit) return;
  throw Error(ErrorCode::limit, "Too many " + std::string(what) + ": " + std::to_string(count) +
                                    ", and the limit is " + std::to_string(limit) + ".");
}

void require_table_size(std::uint64_t rows, std::uint64_t columns) {
  require_within(columns, k_max_columns, "columns");
  require_within(rows, k_max_rows, "rows");
  require_within(rows * columns, k_max_cells, "cells");
}

void require_utf8(std::string_view text) {
  for (auto rest = text; !rest.empty(); rest.remove_prefix(character_size(rest))) {
    if (character_size(rest) == 0) {
      refuse_table("The text " + in_quotes(text) + " is not UTF-8. Save the table as CSV UTF-8.");
    }
  }
}

}  // namespace driftline::base

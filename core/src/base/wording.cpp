#include "base/wording.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace driftline::base {

std::string in_quotes(std::string_view text) {
  constexpr std::size_t k_longest = 60;
  std::string result = "\"";
  while (!text.empty() && result.size() <= k_longest) {
    const std::size_t size = character_size(text);
    const bool printable = size > 1 || (size == 1 && text[0] >= ' ' && text[0] != '\x7f');
    result += text[0] == '`' ? "'" : printable ? text.substr(0, size) : "?";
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

}  // namespace driftline::base

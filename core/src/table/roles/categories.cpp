#include "table/roles/categories.hpp"

#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace driftline::table {
namespace {

// Single letters keep their case: T and t are two quantities.
std::string folded(std::string_view text) {
  text = base::trimmed(text);
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  return text.size() > 1 ? base::lowered(text) : std::string(text);
}

}  // namespace

void refuse_look_alikes(const std::vector<std::string>& names) {
  std::map<std::string, std::pair<std::string_view, bool>> seen;
  for (const std::string& name : names) {
    std::string shape;  // This is the name with ? for each accented letter.
    bool unusual = false;
    for (std::size_t i = 0; i < name.size(); ++i) {
      const auto byte = [&](std::size_t ahead) {
        return static_cast<unsigned char>(name[std::min(i + ahead, name.size())]);
      };
      if (byte(0) == 0xCC && !shape.empty()) {  // U+0300 to U+033F
        shape.back() = '?';
        unusual = true;
        ++i;
      } else if (byte(0) == 0xEF && (byte(1) == 0xBC || byte(1) == 0xBD)) {  // U+FF00 to U+FF7F
        shape += static_cast<char>(0x20 + 0x40 * (byte(1) - 0xBC) + (byte(2) & 0x3F));
        unusual = true;
        i += 2;
      } else if (byte(0) >= 0xC3 && byte(0) <= 0xC5) {  // U+00C0 to U+017F
        shape += '?';
        ++i;
      } else {
        shape += name[i];
      }
    }
    const auto [other, is_new] = seen.try_emplace(shape, name, unusual);
    if (!is_new && other->second.second != unusual) {
      base::refuse_table(
          base::in_quotes(name) + " and " + base::in_quotes(other->second.first) +
          " look alike, but are spelt with different Unicode characters. Use one spelling.");
    }
  }
}

Categories categories_of(const std::vector<std::string>& texts, const std::vector<Index>& counts) {
  std::vector<std::string> keys;
  keys.reserve(texts.size());
  for (const auto& text : texts) keys.push_back(folded(text));
  auto order = first_indices(texts.size());
  std::ranges::sort(order, [&](Index a, Index b) {
    if (keys[a] != keys[b]) return base::natural_less(keys[a], keys[b]);
    // The usual spelling comes first, and names the category.
    return counts[a] != counts[b] ? counts[a] > counts[b] : texts[a] < texts[b];
  });
  Categories categories{.of_level = std::vector<Index>(texts.size())};
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || keys[order[i]] != keys[order[i - 1]]) {
      categories.names.emplace_back(base::trimmed(texts[order[i]]));
    }
    categories.of_level[order[i]] = static_cast<Index>(categories.names.size() - 1);
  }
  return categories;
}

}  // namespace driftline::table

#include "table/numbers.hpp"

#include <fast_float/fast_float.h>

#include <cmath>

#include "base/text.hpp"

namespace driftline::table {
namespace {

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const auto prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

}  // namespace

bool all_empty(std::span<const double> cells) {
  return std::ranges::all_of(cells, [](double cell) { return std::isnan(cell); });
}

bool all_whole(std::span<const double> cells) {
  return std::ranges::all_of(
      cells, [](double cell) { return std::isnan(cell) || cell == std::floor(cell); });
}

std::optional<double> plain_number(std::string_view text, Decimal mark) {
  using fast_float::chars_format;
  if (text.empty()) return {};
  const fast_float::parse_options format{chars_format::general | chars_format::allow_leading_plus,
                                         mark == Decimal::comma ? ',' : '.'};
  double value = 0;
  const char* begin = text.data();
  const char* end = begin + text.size();
  const auto read = fast_float::from_chars_advanced(begin, end, value, format);
  if (read.ptr != end || read.ec == std::errc::invalid_argument) return {};
  return value;
}

std::optional<double> written_number(std::string_view text, Decimal mark) {
  text = base::trimmed(text);
  if (const auto value = plain_number(text, mark)) return value;
  if (base::is_one_of(text, {"true", "false"})) return text.size() == 4 ? 1 : 0;

  std::string plain = take_prefix(text, {"-", "\u2212"}) ? "-" : "";
  const std::size_t first = base::leading_digits(text);
  if (first == 0) return {};
  const bool may_group = first <= 3 && text[0] != '0';
  plain += text.substr(0, first);
  text.remove_prefix(first);
  const std::string_view other_mark = mark == Decimal::comma ? "." : ",";
  while (may_group && take_prefix(text, {other_mark, " ", "'", "\u00a0", "\u202f", "\u2019"})) {
    if (base::leading_digits(text) != 3) return {};
    plain += text.substr(0, 3);
    text.remove_prefix(3);
  }
  return plain_number(plain += text, mark);
}

int comma_evidence(std::string_view text) {
  if (text.find_first_of(".,") == std::string_view::npos) return 0;
  return static_cast<int>(written_number(text, Decimal::comma).has_value()) -
         static_cast<int>(written_number(text, Decimal::point).has_value());
}

bool means_missing(std::string_view text, const std::vector<std::string>& codes) {
  text = base::trimmed(text);
  // Spreadsheets write errors such as #DIV/0! and #NAME? in the user's language, and fill a
  // column that is too narrow with hashes.
  const bool error =
      text.starts_with('#')
          ? text.ends_with('!') || text.ends_with('?') || text.ends_with("###") ||
                base::is_one_of(text, {"#n/a", "#nv", "#n/d", "#n/b", "#getting_data"})
          : text.starts_with("Err:5");
  return error ||
         base::is_one_of(text, {"", "na", "nan", "null", "n/a", "none", "<na>", "nat", ".", "-"}) ||
         std::ranges::any_of(codes,
                             [&](const auto& code) { return base::same_letters(code, text); });
}

}  // namespace driftline::table

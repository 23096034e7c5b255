#include "base/errors.hpp"

#include "base/text.hpp"
#include "base/wording.hpp"
#include "driftline/error.hpp"
#include "driftline/table.hpp"

namespace driftline {

const char* code_name(ErrorCode code) {
  switch (code) {
    case ErrorCode::bad_table:
      return "bad_table";
    case ErrorCode::bad_option:
      return "bad_option";
    case ErrorCode::bad_model:
      return "bad_model";
    case ErrorCode::limit:
      return "limit";
    case ErrorCode::diverged:
      return "diverged";
    case ErrorCode::stopped:
      return "stopped";
  }
  return "internal";
}

std::string spell_options(std::string_view message, const OptionSpeller& spell) {
  const auto in_name = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
  const auto parts = base::split_at(message, '`');
  std::string text(parts[0]);
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const auto name = parts[i].substr(0, parts[i].find('='));
    if (i + 1 < parts.size() && !name.empty() && std::ranges::all_of(name, in_name)) {
      text += spell(name, parts[i].substr(std::min(name.size() + 1, parts[i].size())));
      ++i;
    } else {
      text += '`';
    }
    text += parts[i];
  }
  return text;
}

std::vector<std::string> Error::options() const {
  std::vector<std::string> names;
  spell_options(what(), [&](std::string_view name, std::string_view) {
    if (!base::has(names, name)) names.emplace_back(name);
    return std::string();
  });
  return names;
}

}  // namespace driftline

namespace driftline::base {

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
      refuse_table("The text " + in_quotes(text) +
                   " is not UTF-8. Name the file's encoding, as in `encoding=windows-1252`.");
    }
  }
}

}  // namespace driftline::base

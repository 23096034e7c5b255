#include "table/csv/header.hpp"

#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

constexpr std::size_t k_most_header_rows = 6;

bool is_value(std::string_view cell) { return is_number(cell) || parse_stamp(cell); }

// Counts the names that an earlier column already has.
std::size_t repeats_in(const std::vector<std::string>& names) {
  std::set<std::string_view> seen;
  return std::ranges::count_if(
      names, [&](const auto& name) { return !name.empty() && !seen.insert(name).second; });
}

// Below the levels of its columns, pandas writes a row that names only the index. Gives the number
// of those names, or 0 for any other row.
std::size_t index_names(const Record& record) {
  const auto gap = std::ranges::find(record.cells, "");
  const bool rest_empty =
      std::all_of(gap, record.cells.end(), [](const auto& cell) { return cell.empty(); });
  return record.values == 0 && gap != record.cells.end() && rest_empty ? gap - record.cells.begin()
                                                                       : 0;
}

// Adds another level of the header to the names. A merged cell above stands for the empty cells
// to its right.
std::vector<std::string> with_level(std::vector<std::string> names, const Record& level,
                                    bool above) {
  std::string part;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (!above || !level.cells[c].empty()) part = level.cells[c];
    if (part.empty() || names[c].empty() || part == names[c]) continue;
    names[c] = above ? part + " " + names[c] : names[c] + " " + part;
  }
  return names;
}

// Where the names of the columns are times, the row below may give one unit for all of them.
bool is_unit_of_times(const Record& times, const Record& below) {
  if (times.values < 3 || below.values > 0 || below.cells.size() != times.cells.size()) {
    return false;
  }
  std::set<std::string_view> units;
  for (std::size_t c = 0; c < times.cells.size(); ++c) {
    if (is_value(times.cells[c])) units.insert(below.cells[c]);
  }
  return units.size() == 1;
}

// A unit is short, bracketed or has a sign in it, as "mg", "(hours)" and "km/h" do.
bool may_be_unit(std::string_view cell) {
  return cell.size() <= 3 || cell.front() == '(' || cell.front() == '[' ||
         cell.find_first_of("/%^-") != std::string_view::npos;
}

}  // namespace

bool is_number(std::string_view cell) {
  return written_number(cell, Decimal::point) || written_number(cell, Decimal::comma);
}

Record read_record(Splitter& splitter, const TableOptions& options) {
  Record record{.start = splitter.offset()};
  std::set<std::string> words;
  std::size_t dates = 0;
  while (splitter.in_record() && record.cells.size() <= k_max_columns) {
    const std::string& cell = record.cells.emplace_back(base::trimmed(splitter.cell()));
    if (means_missing(cell)) continue;
    if (is_value(cell)) {
      ++record.values;
      const double year = cell.size() == 4 ? plain_number(cell).value_or(0) : 0;
      dates += !is_number(cell) || (year >= 1900 && year <= 2100);
    } else if (words.insert(cell).second) {
      const Hint hint = hint_of(cell);
      record.names_time |=
          hint == Hint::time || hint == Hint::calendar || base::same_letters(cell, options.time);
    }
  }
  // The names of the columns may be the times themselves.
  record.names_time |= dates > 3 && dates == record.values && dates > words.size();
  record.words = words.size();
  record.stop = splitter.offset();
  return record;
}

std::size_t find_header(std::span<const Record> records) {
  std::size_t header = 0;
  std::size_t best = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    const bool last = i + 1 == records.size();
    // A sentence that the separator happens to split is wider than the rows below it.
    if (!last && record.cells.size() > 2 * records[(i + records.size()) / 2].cells.size()) continue;
    if (i == header + 1 && is_unit_of_times(records[header], record)) continue;
    const std::size_t merit = 2 * record.words + (record.names_time ? 3 : 0);
    if (merit > best && (record.values == 0 || best == 0 || record.names_time)) {
      best = merit;
      header = i;
    }
    const Record& chosen = records[header];
    const bool rows_began = chosen.names_time && &chosen != &record && record.values > 0 &&
                            (chosen.values == 0 || chosen.values > chosen.words) &&
                            chosen.words + chosen.values + 1 >= records.back().cells.size();
    if (rows_began) break;
  }
  return header;
}

std::optional<Record> commented_header(std::string_view above, char separator, std::size_t width,
                                       const TableOptions& options) {
  const auto merit = [](const Record& record) {
    return std::pair(record.names_time, record.words);
  };
  std::optional<Record> best;
  for (std::size_t row = 0; row < k_most_header_rows; ++row) {
    above = above.substr(0, above.find_last_not_of("\r\n") + 1);
    const std::size_t start = above.find_last_of("\r\n") + 1;
    const auto line = base::trimmed(above.substr(start));
    above = above.substr(0, start);
    if (!line.starts_with('#')) break;
    Splitter splitter(line, 1, separator);
    if (!splitter.next_record(0)) break;
    Record record = read_record(splitter, options);
    if (record.cells.size() != width) break;
    if (!best || merit(record) >= merit(*best)) best = std::move(record);
  }
  return best;
}

std::size_t find_first_row(std::span<const Record> records, std::size_t header) {
  const auto near =
      records.subspan(header + 1).first(std::min(records.size() - header - 1, k_most_header_rows));
  const auto data =
      std::ranges::find_if(near, [](const Record& record) { return record.values > 0; });
  if (data == near.end()) return header + 1;
  std::size_t first = header + 1;
  for (auto row = near.begin(); row != data; ++row, ++first) {
    bool has_heading = false;
    for (std::size_t c = 0; c < std::min(row->cells.size(), data->cells.size()); ++c) {
      has_heading |= !means_missing(row->cells[c]) && is_value(data->cells[c]);
    }
    if (!has_heading && row->cells.size() >= data->cells.size()) break;
  }
  return first;
}

void refuse_rival_headers(std::span<const Record> records, std::size_t header) {
  const Record& upper = records[header];
  if (header + 1 == records.size() || upper.names_time || upper.values > 0) return;
  const Record& lower = records[header + 1];
  if (lower.words < upper.words || std::ranges::all_of(lower.cells, may_be_unit)) return;
  base::refuse_table("The names of the columns may be " + base::in_quotes(upper.cells) + " or " +
                     base::in_quotes(lower.cells) + ". Give the number of their line as `header`.");
}

std::vector<std::string> header_names(std::span<const Record> records, std::size_t header) {
  const std::size_t width = records[header].cells.size();
  const auto is_level = [&](std::size_t row) {
    return records[row].values == 0 && records[row].cells.size() == width;
  };
  std::size_t top = header;
  while (top > 0 && header - top < k_most_header_rows && is_level(top - 1)) --top;
  std::size_t stop = records.size();
  const std::size_t index = stop - top > 2 && is_level(stop - 1) ? index_names(records.back()) : 0;
  if (index > 0 && records[top].words > index) {
    header = top;
    --stop;
  }

  std::vector<std::string> names = records[header].cells;
  // Further levels join the names only as far as it takes to tell the columns apart.
  const auto refine = [&](std::size_t row) {
    if (!is_level(row)) return;
    auto longer = with_level(names, records[row], row < header);
    if (repeats_in(longer) >= repeats_in(names)) return;
    for (std::size_t c = 0; c < width; ++c) {
      const bool keeps_role = hint_of(names[c]) == Hint::time || hint_of(names[c]) == Hint::id;
      if (!keeps_role) names[c] = std::move(longer[c]);
    }
  };
  for (std::size_t row = header; row-- > top;) refine(row);
  for (std::size_t row = header + 1; row < stop; ++row) refine(row);
  // A cell that is merged down through the levels has its name in one of them.
  for (std::size_t row = top; row < stop; ++row) {
    for (std::size_t c = 0; c < width && is_level(row); ++c) {
      const Hint hint = names[c].empty() ? hint_of(records[row].cells[c]) : Hint::none;
      if (hint != Hint::none) names[c] = records[row].cells[c];
    }
  }
  if (stop < records.size()) std::copy_n(records.back().cells.begin(), index, names.begin());
  return names;
}

}  // namespace driftline::table

#include "table/columns.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"

namespace driftline::table {

std::size_t checked_rows(const Table& table) {
  const std::size_t rows = table.columns.empty() ? 0 : table.columns[0].cells.size();
  for (const Column& column : table.columns) {
    if (column.cells.size() != rows) {
      base::refuse_table("Column " + base::in_quotes(column.name) + " has " +
                         base::counted(column.cells.size(), "cell") + ", but " +
                         base::in_quotes(table.columns[0].name) + " has " + std::to_string(rows) +
                         ".");
    }
    if (column.labels.empty()) continue;
    const auto labels = static_cast<double>(column.labels.size());
    for (const double cell : column.cells) {
      if (std::isnan(cell) ||
          (cell >= 0 && cell < labels && static_cast<double>(static_cast<Index>(cell)) == cell)) {
        continue;
      }
      base::refuse_table("Column " + base::in_quotes(column.name) +
                         " has a cell that is not the index of a label.");
    }
  }
  return rows;
}

Index find_name(const std::vector<std::string>& names, std::string_view name) {
  name = base::trimmed(name);
  auto found = std::ranges::find(names, name, base::trimmed);
  if (found == names.end()) {
    found = std::ranges::find_if(
        names, [&](const auto& other) { return base::same_letters(base::trimmed(other), name); });
  }
  return found == names.end() ? k_no_index : static_cast<Index>(found - names.begin());
}

std::string cell_text(const Column& column, std::size_t row) {
  const double cell = column.cells[row];
  if (std::isnan(cell)) return {};
  return column.labels.empty() ? number_text(cell) : column.labels[static_cast<std::size_t>(cell)];
}

Levels levels_of(std::span<const double> cells) {
  Levels levels{.of_row = std::vector<Index>(cells.size(), k_no_index)};
  std::vector<double> values;
  double largest = -HUGE_VAL;
  // The hash table uses open addressing, and is at most half full. Cells that rise, as sorted times
  // and ids do, never need it.
  std::vector<Index> slots;
  Index hashed = 0;
  int bits = 7;
  const auto slot_of = [&](double value) -> Index& {
    const auto key = std::bit_cast<std::uint64_t>(value + 0.0);  // Adding 0 makes -0 equal 0.
    auto i = static_cast<std::size_t>(((key ^ (key >> 32)) * 0x9e3779b97f4a7c15) >> (64 - bits));
    while (slots[i] != k_no_index && values[slots[i]] != value) i = (i + 1) & (slots.size() - 1);
    return slots[i];
  };
  const auto find = [&](double value) {
    if (2 * values.size() >= slots.size()) {
      bits = std::max(bits + 1, static_cast<int>(std::bit_width(2 * values.size())));
      slots.assign(std::size_t{1} << bits, k_no_index);
      hashed = 0;
    }
    for (; hashed < values.size(); ++hashed) slot_of(values[hashed]) = hashed;
    return slot_of(value);
  };
  Index level = k_no_index;
  for (Index row = 0; row < cells.size(); ++row) {
    const double cell = cells[row];
    if (std::isnan(cell)) continue;
    if (row == 0 || cell != cells[row - 1]) level = cell > largest ? k_no_index : find(cell);
    if (level == k_no_index) {
      level = static_cast<Index>(values.size());
      values.push_back(cell);
      levels.example.push_back(row);
      largest = std::max(largest, cell);
    }
    levels.of_row[row] = level;
  }
  return levels;
}

std::vector<Index> sizes_of(const Levels& levels) {
  std::vector<Index> sizes(levels.size());
  for (const Index level : levels.of_row) {
    if (level != k_no_index) ++sizes[level];
  }
  return sizes;
}

std::vector<std::string> level_texts(const Levels& levels, const Column& column) {
  std::vector<std::string> texts;
  texts.reserve(levels.size());
  for (const Index row : levels.example) texts.push_back(cell_text(column, row));
  return texts;
}

Levels crossed(const Levels& a, const Levels& b) {
  // Within each level of `a`, the first row that has each level of `b` stands for the pair.
  Buckets buckets = bucket(first_indices(a.of_row.size()), a.of_row, a.size());
  Levels pairs{.of_row = std::vector<Index>(a.of_row.size(), k_no_index)};
  std::vector<Index> first(b.size(), k_no_index);
  for (const Index row : buckets.rows) {
    if (b.of_row[row] == k_no_index) continue;
    Index& earlier = first[b.of_row[row]];
    if (earlier == k_no_index || a.of_row[earlier] != a.of_row[row]) earlier = row;
    pairs.of_row[row] = earlier;
  }
  for (Index row = 0; row < pairs.of_row.size(); ++row) {
    Index& level = pairs.of_row[row];
    if (level == row) {
      level = static_cast<Index>(pairs.size());
      pairs.example.push_back(row);
    } else if (level != k_no_index) {
      level = pairs.of_row[level];
    }
  }
  return pairs;
}

Buckets bucket(std::span<const Index> rows, std::span<const Index> key_of_row, std::size_t keys) {
  Buckets buckets{.starts = std::vector<std::size_t>(keys + 1)};
  for (const Index row : rows) {
    if (key_of_row[row] != k_no_index) ++buckets.starts[key_of_row[row] + 1];
  }
  std::partial_sum(buckets.starts.begin(), buckets.starts.end(), buckets.starts.begin());
  buckets.rows.resize(buckets.starts.back());
  auto next = buckets.starts;
  for (const Index row : rows) {
    if (key_of_row[row] != k_no_index) buckets.rows[next[key_of_row[row]]++] = row;
  }
  return buckets;
}

std::vector<Index> first_indices(std::size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

std::vector<Index> timed_rows(std::span<const double> times) {
  auto rows = first_indices(times.size());
  std::erase_if(rows, [&](Index row) { return std::isnan(times[row]); });
  return rows;
}

void sort_by_time(std::span<Index> rows, std::span<const double> times) {
  const auto time_of = [&](Index row) { return times[row]; };
  if (!std::ranges::is_sorted(rows, {}, time_of)) std::ranges::stable_sort(rows, {}, time_of);
}

FreeColumns::FreeColumns(const Table& table) {
  for (const Column& column : table.columns) free_.push_back(&column);
  auto names = names_of(free_);
  std::ranges::sort(names);
  if (const auto twice = std::ranges::adjacent_find(names); twice != names.end()) {
    base::refuse_table("Two columns are named " + base::in_quotes(*twice) +
                       ". Rename one of them.");
  }
}

const Column* FreeColumns::find(std::string_view name) const {
  const Index found = name.empty() ? k_no_index : find_name(names_of(free_), name);
  return found == k_no_index ? nullptr : free_[found];
}

Columns FreeColumns::unclaimed(const TableOptions& options) const {
  const auto names = names_of(free_);
  Columns left = free_;
  const auto claim = [&](const std::string& name) {
    if (const Index found = find_name(names, name); found != k_no_index) left[found] = nullptr;
  };
  if (!options.id.empty()) claim(options.id);
  std::ranges::for_each(options.columns, claim);
  std::ranges::for_each(options.events, claim);
  if (options.covariates) std::ranges::for_each(*options.covariates, claim);
  std::erase(left, nullptr);
  return left;
}

const Column& FreeColumns::take(std::string_view name, std::string_view option) {
  const Column* column = find(name);
  if (column == nullptr) {
    base::refuse_table(std::string(option) + " names " + base::in_quotes(name) +
                       ", but the columns to choose from are " + base::in_quotes(names_of(free_)) +
                       ".");
  }
  take(*column);
  return *column;
}

void FreeColumns::take(const Column& column) { std::erase(free_, &column); }

std::vector<std::string> names_of(const Columns& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const Column* column : columns) names.push_back(column->name);
  return names;
}

Columns those(Columns columns, const std::function<bool(const Column&)>& test) {
  std::erase_if(columns, [&](const Column* column) { return !test(*column); });
  return columns;
}

Columns those(Columns columns, Hint hint) {
  return those(std::move(columns),
               [&](const Column& column) { return hint_of(column.name) == hint; });
}

}  // namespace driftline::table

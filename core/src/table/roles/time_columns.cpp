#include "table/roles/time_columns.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/columns.hpp"
#include "table/label_index.hpp"
#include "table/numbers.hpp"
#include "table/time/duration.hpp"
#include "table/time/time_format.hpp"

namespace driftline::table {
namespace {

constexpr std::size_t k_fewest_times = 3;

// R puts an X before a name such as 1990.
std::string_view without_prefix(std::string_view name) {
  return name.size() == 5 && name[0] == 'X' && base::leading_digits(name.substr(1)) == 4
             ? name.substr(1)
             : name;
}

// "Day 3" and "24h" are times, but "x1" and "PC2" are not.
bool is_time(std::string_view name, const std::string& format) {
  name = without_prefix(name);
  if (read_stamp(name, format) || duration_with_unit(name)) return true;
  const auto number = parse_worded_number(name);
  if (!number || !std::isfinite(number->value)) return false;
  const Hint hint = hint_of(number->pattern.substr(0, number->pattern.find('%')));
  return number->pattern == "%f" || hint == Hint::time || hint == Hint::calendar;
}

// A column of numbers with a stray word among them does not count as text.
bool holds_text(const Column& column) {
  const auto numbers = std::ranges::count_if(
      column.labels, [](const auto& label) { return plain_number(label).has_value(); });
  return 2 * static_cast<std::size_t>(numbers) < column.labels.size();
}

bool is_unique(const Column& column) {
  return levels_of(column.cells).size() == column.cells.size();
}

// Returns the fewest leading columns that tell the rows apart together, or else all of them.
Columns leading_key(Columns columns) {
  Levels key;
  for (std::size_t c = 0; c < columns.size(); ++c) {
    // An empty cell is a part of an id like any other.
    std::vector<double> cells = columns[c]->cells;
    std::ranges::replace_if(cells, [](double cell) { return std::isnan(cell); }, -1);
    key = c == 0 ? levels_of(cells) : crossed(key, levels_of(cells));
    if (key.size() == cells.size()) columns.resize(c + 1);
  }
  return columns;
}

// Takes the column that tells the rows apart. Failing one, some columns of text do so together.
Column take_ids(Columns& others, const TableOptions& options, std::size_t rows) {
  Columns parts =
      those(others, [&](const Column& c) { return base::same_letters(c.name, options.id); });
  if (parts.empty()) parts = those(those(others, Hint::id), is_unique);
  const Columns texts = those(others, holds_text);
  if (parts.empty()) parts = those(texts, is_unique);
  parts = parts.empty() ? leading_key(texts) : Columns{parts[0]};

  Column ids;
  for (const Column* part : parts) {
    ids.name += (ids.name.empty() ? "" : " ") + part->name;
    std::erase(others, part);
  }
  if (parts.empty()) ids.name = "id";
  LabelIndex labels;
  for (std::size_t row = 0; row < rows; ++row) {
    std::string text = parts.empty() ? std::to_string(row + 1) : "";
    for (const Column* part : parts) (text += ' ') += cell_text(*part, row);
    ids.cells.push_back(labels.add(base::trimmed(text)));
  }
  ids.labels = labels.take();
  if (ids.labels.size() < rows && options.id.empty() && options.kind != Kind::snapshots) {
    base::refuse_table(
        "The columns are times, so each row is a path, but rows repeat in " +
        base::in_quotes(names_of(parts)) +
        ". Give each row an id of its own, or give `id` to average the rows that share one.");
  }
  return ids;
}

// Puts each row's cells of some columns one after another.
Column stacked(const Columns& columns, std::string name, std::size_t rows) {
  Column values{std::move(name)};
  values.cells.reserve(rows * columns.size());
  const bool has_text =
      std::ranges::any_of(columns, [](const Column* c) { return !c->labels.empty(); });
  LabelIndex labels;
  for (std::size_t row = 0; row < rows; ++row) {
    for (const Column* column : columns) {
      const double cell = column->cells[row];
      values.cells.push_back(has_text && !std::isnan(cell) ? labels.add(cell_text(*column, row))
                                                           : cell);
    }
  }
  values.labels = labels.take();
  return values;
}

}  // namespace

std::optional<Table> unpivoted(const Table& table, TableOptions& options, const Schema* trained) {
  Columns times;
  Columns others;
  for (const Column& column : table.columns) {
    const bool timely = is_time(column.name, options.time_format);
    const Hint hint = hint_of(column.name);
    const bool is_axis = hint == Hint::time || hint == Hint::calendar || hint == Hint::duration;
    if (base::same_letters(column.name, options.time) || (is_axis && !timely)) return {};
    (timely ? times : others).push_back(&column);
  }
  const auto holds_dates = [](const Column& c) {
    return !c.labels.empty() && hint_of(c.name) != Hint::id && parse_stamp(c.labels[0]);
  };
  if (times.size() < (trained != nullptr ? 1 : k_fewest_times) ||
      !those(others, holds_dates).empty() ||
      (trained == nullptr ? !options.time.empty()
                          : trained->coordinates.size() != 1 || !trained->value.empty())) {
    return {};
  }
  // The first row of a table that has no header is numbers too, but hardly ever rising ones.
  for (std::size_t i = 1; i < times.size(); ++i) {
    const auto before = plain_number(times[i - 1]->name);
    const auto after = plain_number(times[i]->name);
    if (before && after && *after <= *before) return {};
  }

  const std::size_t rows = table.columns[0].cells.size();
  base::require_table_size(std::uint64_t{rows} * times.size(), others.size() + 3);
  const Column ids = take_ids(others, options, rows);
  others.insert(others.begin(), &ids);
  Table result{.notes = table.notes, .notation = table.notation};
  result.notes.push_back("Took the names of " + base::counted(times.size(), "column") +
                         " as times, and each row as a path.");
  for (const Column* column : others) {
    Column& copy =
        result.columns.emplace_back(Column{.name = column->name, .labels = column->labels});
    for (const double cell : column->cells) copy.cells.insert(copy.cells.end(), times.size(), cell);
  }
  Column time{trained != nullptr ? trained->time : "time"};
  for (const Column* column : times) time.labels.emplace_back(without_prefix(column->name));
  for (std::size_t i = 0; i < rows * times.size(); ++i) {
    time.cells.push_back(static_cast<double>(i % times.size()));
  }
  options.id = ids.name;
  options.time = time.name;
  if (!options.kind) options.kind = Kind::paths;
  result.columns.push_back(std::move(time));
  result.columns.push_back(
      stacked(times, trained != nullptr ? trained->coordinates[0] : "value", rows));
  return result;
}

}  // namespace driftline::table

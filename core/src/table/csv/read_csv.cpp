#include <array>
#include <cmath>
#include <cstdio>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "driftline/table.hpp"
#include "table/columns.hpp"
#include "table/csv/body.hpp"
#include "table/csv/decode.hpp"
#include "table/csv/dialect.hpp"
#include "table/names.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

void drop_totals(Table& table) {
  const auto is_total = [](const Column& column) {
    return column.cells.size() > 2 && !column.labels.empty() &&
           base::is_one_of(column.labels.back(), {"total", "totals", "total:", "grand total", "sum",
                                                  "mean", "average"}) &&
           column.cells.back() == static_cast<double>(column.labels.size() - 1) &&
           std::ranges::count(column.cells, column.cells.back()) == 1 &&
           hint_of(column.name) != Hint::variable;
  };
  while (true) {
    const auto found = std::ranges::find_if(table.columns, is_total);
    if (found == table.columns.end()) return;
    table.notes.push_back("Passed over the closing row " + base::in_quotes(found->labels.back()) +
                          ".");
    for (Column& column : table.columns) {
      const double last = column.cells.back();
      column.cells.pop_back();
      if (!column.labels.empty() && !std::isnan(last) && !base::has(column.cells, last)) {
        column.labels.pop_back();
      }
    }
  }
}

std::optional<std::vector<double>> labels_as_numbers(const Column& column, Decimal mark,
                                                     const TableOptions& options) {
  std::vector<double> numbers;
  for (const auto& label : column.labels) {
    const auto number = written_number(label, mark);
    if (!number && !means_missing(label, options.missing)) return {};
    numbers.push_back(number.value_or(k_empty_cell));
  }
  return numbers;
}

// Gives the mark that the columns of text call for, where the first lines did not tell.
std::optional<Decimal> late_decimal(const std::vector<Column>& columns, const Dialect& dialect,
                                    const TableOptions& options) {
  for (std::size_t c = 0; c < columns.size(); ++c) {
    if (dialect.as_text[c]) continue;
    const Column& column = columns[c];
    const bool comma = labels_as_numbers(column, Decimal::comma, options).has_value();
    if (comma != labels_as_numbers(column, Decimal::point, options).has_value()) {
      return comma ? Decimal::comma : Decimal::point;
    }
  }
  return {};
}

// Looks through numbers that were read with a decimal point although no cell had settled the mark.
// Gives a cell such as 1.250 if the point may as well mark thousands: because it stands among
// numbers such as 980, or because the file is `suspect` of coming from where that is the custom.
std::optional<std::string> doubtful_point(const std::vector<Column>& columns, std::string_view text,
                                          bool suspect) {
  if (text.find('.') == std::string_view::npos) return {};
  std::optional<std::string> doubtful;
  for (const Column& column : columns) {
    if (!column.labels.empty()) continue;
    double whole = 0;
    double pointed = 0;
    for (const double cell : column.cells) {
      const double size = std::abs(cell);
      if (!(size < 1e15)) continue;
      if (size == static_cast<double>(static_cast<std::int64_t>(size))) {
        whole = std::max(whole, size);
        continue;
      }
      if (size < 1 || size >= 1000 || std::round(size * 1000) / 1000 != size) return {};
      pointed = pointed == 0 ? size : std::min(pointed, size);
    }
    if (pointed == 0 || whole >= 1000 || !(suspect || whole > 50 * pointed)) continue;
    std::array<char, 16> cell{};
    std::snprintf(cell.data(), cell.size(), "%.3f", pointed);
    if (text.find(cell.data()) == std::string_view::npos) return {};
    doubtful = "In column " + base::in_quotes(column.name) + ", the point of " +
               base::in_quotes(cell.data());
  }
  return doubtful;
}

bool has_commas(const Table& table) {
  const auto is_doubtful = [](const auto& label) {
    return base::has(label, ',') && written_number(label, Decimal::comma);
  };
  return std::ranges::any_of(table.columns, [&](const Column& column) {
    return std::ranges::any_of(column.labels, is_doubtful);
  });
}

[[noreturn]] void ask_for_mark(const std::string& mark) {
  base::refuse_table(mark +
                     " may mark decimals or thousands. Give `decimal=comma` or `decimal=point`.");
}

// Turns text such as "1,234.5" into numbers, if the whole column is like that.
void convert_written_numbers(Column& column, std::optional<Decimal> mark,
                             const TableOptions& options) {
  if (column.labels.empty()) return;
  auto numbers = labels_as_numbers(column, mark.value_or(Decimal::point), options);
  if (!numbers && !options.decimal) {
    numbers = labels_as_numbers(column, mark == Decimal::comma ? Decimal::point : Decimal::comma,
                                options);
  }
  if (!numbers || all_empty(*numbers)) return;
  for (const auto& label : column.labels) {
    if (!mark && base::has(label, ',') && comma_evidence(label) == 0 &&
        written_number(label, Decimal::comma)) {
      ask_for_mark("In column " + base::in_quotes(column.name) + ", the comma of " +
                   base::in_quotes(label));
    }
  }
  for (double& cell : column.cells) {
    if (!std::isnan(cell)) cell = (*numbers)[static_cast<std::size_t>(cell)];
  }
  column.labels = {};
}

void finish_columns(Table& table, const Dialect& dialect, const TableOptions& options) {
  std::vector<Column> kept;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    Column& column = table.columns[c];
    if (column.name.empty()) {
      if (all_empty(column.cells)) continue;
      column.name = "unnamed " + std::to_string(c + 1);
    }
    base::require_utf8(column.name);
    if (!dialect.as_text[c]) convert_written_numbers(column, dialect.decimal, options);
    kept.push_back(std::move(column));
  }
  table.columns = std::move(kept);
}

void blank_empty_labels(Column& column) {
  const auto empty = std::ranges::find(column.labels, std::string());
  if (empty == column.labels.end()) return;
  const auto place = static_cast<double>(empty - column.labels.begin());
  column.labels.erase(empty);
  for (double& cell : column.cells) {
    cell = cell == place ? k_empty_cell : cell - (cell > place ? 1 : 0);
  }
}

}  // namespace
}  // namespace driftline::table

namespace driftline {

Table read_csv(std::string_view text, const TableOptions& options) {
  base::require_within(text.size(), k_max_csv_bytes, "bytes in the table");
  std::string utf8;
  if (!options.encoding.empty()) text = utf8 = table::decoded(text, options.encoding);
  table::require_text(text);
  table::Dialect dialect = table::find_dialect(text, options);
  Table table;
  const auto read = [&] {
    table = {.notes = dialect.notes};  // This frees the first reading before a second.
    table.columns = table::read_body(text, dialect, options);
    table::drop_totals(table);
  };
  read();
  if (!dialect.decimal) {
    const auto& usual = options.usual_notation;
    dialect.decimal = table::late_decimal(table.columns, dialect, options);
    const bool suspect = dialect.separator == ';' || (usual && usual->decimal == Decimal::comma);
    const auto doubt =
        dialect.decimal ? std::nullopt : table::doubtful_point(table.columns, text, suspect);
    if (!dialect.decimal && usual && usual->separator == dialect.separator &&
        (doubt || table::has_commas(table))) {
      dialect.decimal = usual->decimal;
    } else if (doubt) {
      table::ask_for_mark(*doubt);
    }
    if (dialect.decimal == Decimal::comma) read();
  }
  if (dialect.decimal) table.notation = {dialect.separator, *dialect.decimal};

  table::finish_columns(table, dialect, options);
  return table;
}

Table read_columns(Table table, const TableOptions& options) {
  base::require_table_size(table::checked_rows(table), table.columns.size());
  table::Dialect dialect;
  for (Column& column : table.columns) {
    table::blank_empty_labels(column);
    dialect.as_text.push_back(table::keeps_text(column.name, column.labels, options));
  }
  table::drop_totals(table);
  dialect.decimal =
      options.decimal ? options.decimal : table::late_decimal(table.columns, dialect, options);
  table::finish_columns(table, dialect, options);
  return table;
}

}  // namespace driftline

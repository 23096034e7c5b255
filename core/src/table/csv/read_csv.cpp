#include <cmath>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "driftline/table.hpp"
#include "table/csv/body.hpp"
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

// The mark that the columns of text call for, where the first lines did not tell.
std::optional<Decimal> late_decimal(const std::vector<Column>& columns,
                                    const TableOptions& options) {
  for (const Column& column : columns) {
    if (holds_ids(column.name, options)) continue;
    const bool comma = labels_as_numbers(column, Decimal::comma, options).has_value();
    if (comma != labels_as_numbers(column, Decimal::point, options).has_value()) {
      return comma ? Decimal::comma : Decimal::point;
    }
  }
  return {};
}

// Turns text such as "1,234.5" into numbers, if the whole column is like that.
void convert_written_numbers(Column& column, std::optional<Decimal> mark,
                             const TableOptions& options) {
  if (column.labels.empty() || holds_ids(column.name, options)) return;
  auto numbers = labels_as_numbers(column, mark.value_or(Decimal::point), options);
  if (!numbers && !options.decimal) {
    numbers = labels_as_numbers(column, mark == Decimal::comma ? Decimal::point : Decimal::comma,
                                options);
  }
  if (!numbers || all_empty(*numbers)) return;
  for (const auto& label : column.labels) {
    if (!mark && base::has(label, ',') && comma_evidence(label) == 0 &&
        written_number(label, Decimal::comma)) {
      base::refuse_table(
          "In column " + base::in_quotes(column.name) + ", the comma of " + base::in_quotes(label) +
          " may mark decimals or thousands. Give `decimal=comma` or `decimal=point`.");
    }
  }
  for (double& cell : column.cells) {
    if (!std::isnan(cell)) cell = (*numbers)[static_cast<std::size_t>(cell)];
  }
  column.labels = {};
}

}  // namespace
}  // namespace driftline::table

namespace driftline {

Table read_csv(std::string_view text, const TableOptions& options) {
  base::require_within(text.size(), k_max_csv_bytes, "bytes in the table");
  table::Dialect dialect = table::find_dialect(text, options);
  Table table;
  const auto read = [&] {
    table = {.notes = dialect.notes};  // frees the first reading before a second
    table.columns = table::read_body(text, dialect, options);
    table::drop_totals(table);
  };
  read();
  if (!dialect.decimal) {
    dialect.decimal = table::late_decimal(table.columns, options);
    if (dialect.decimal == Decimal::comma) read();
  }

  std::vector<Column> kept;
  for (std::size_t c = 0; c < table.columns.size(); ++c) {
    Column& column = table.columns[c];
    if (column.name.empty()) {
      if (table::all_empty(column.cells)) continue;
      column.name = "unnamed " + std::to_string(c + 1);
    }
    base::require_utf8(column.name);
    table::convert_written_numbers(column, dialect.decimal, options);
    kept.push_back(std::move(column));
  }
  table.columns = std::move(kept);
  return table;
}

}  // namespace driftline

#include "table/csv/body.hpp"

#include <fast_float/fast_float.h>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/csv/splitter.hpp"
#include "table/label_index.hpp"

#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// A column is read as numbers until a cell is not one. If that is not its first cell, it is put
// off, and a second pass reads it as text.
enum class Mode { numbers, text, put_off, done };

struct ColumnReader {
  Mode mode = Mode::numbers;
  bool has_words = false;  // The column has words, such as NA.
  std::vector<double> cells;
  LabelIndex labels;
};

std::size_t count_lines(std::string_view text) {
  const char end = base::has(text.substr(0, 1 << 20), '\n') ? '\n' : '\r';
  std::size_t lines = 1;
  for (; text.size() >= 128; text.remove_prefix(128)) {
    std::uint8_t count = 0;  // A byte lets the loop be vectorised.
    for (std::size_t i = 0; i < 128; ++i) count += text[i] == end;
    lines += count;
  }
  return lines + std::ranges::count(text, end);
}

class BodyReader {
 public:
  BodyReader(std::string_view text, const Dialect& dialect, const TableOptions& options)
      : text_(text),
        dialect_(dialect),
        options_(options),
        columns_(dialect.names.size()),
        named_(columns_.size()) {
    while (named_ > 0 && dialect.names[named_ - 1].empty()) --named_;
    const auto body = text.substr(dialect.body);
    const std::size_t rows =
        std::min(count_lines(body), body.size() / std::max<std::size_t>(named_, 1) + 1);
    base::require_table_size(rows - 1, columns_.size());
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      columns_[c].cells.reserve(rows);
      if (dialect.as_text[c]) columns_[c].mode = Mode::text;
    }
  }

  std::vector<Column> read() {
    pass();
    for (auto& column : columns_) {
      // With no number beside it, Na may be sodium.
      if (column.mode != Mode::numbers || !column.has_words || !all_empty(column.cells)) continue;
      column.mode = Mode::put_off;
      column.cells.clear();
    }
    if (std::ranges::count(columns_, Mode::put_off, &ColumnReader::mode) > 0) {
      for (auto& column : columns_) {
        column.mode = column.mode == Mode::put_off ? Mode::text : Mode::done;
      }
      pass();
    }
    std::vector<Column> result;
    result.reserve(columns_.size());
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      result.push_back(
          {dialect_.names[c], std::move(columns_[c].cells), columns_[c].labels.take()});
    }
    return result;
  }

 private:
  void pass() {
    if (dialect_.decimal == Decimal::comma && dialect_.separator != ',') {
      pass<','>();
    } else if (dialect_.decimal == Decimal::comma) {
      pass<'\0'>();  // Such numbers are in quotes, and take the slow way.
    } else {
      pass<'.'>();
    }
  }

  // Most cells are numbers, so they are parsed in place, before the cell's end is known.
  template <char mark>
  [[gnu::flatten]] void pass() {
    constexpr fast_float::parse_options k_format{fast_float::chars_format::general, mark};
    Splitter splitter(text_, dialect_.body, dialect_.separator, dialect_.hashed_ids);
    for (std::size_t rows = 1; splitter.next_record(columns_.size()); ++rows) {
      if (rows % 1024 == 0) base::require_table_size(rows, columns_.size());
      for (ColumnReader& column : columns_) {
        if (!splitter.in_record()) [[unlikely]] {
          pad(splitter, column);
          continue;
        }
        if (column.mode == Mode::numbers) {
          double value = k_empty_cell;
          const char* stop =
              fast_float::from_chars_advanced(splitter.at(), splitter.end(), value, k_format).ptr;
          if ((stop != splitter.at() || dialect_.separator != ' ') && splitter.end_cell(stop))
              [[likely]] {
            column.cells.push_back(value);
            continue;
          }
        }
        store(splitter.cell(), column);
      }
      if (splitter.in_record() || splitter.quote_left_open()) [[unlikely]] {
        finish(splitter);
      }
    }
  }

  [[gnu::noinline]] void store(std::string_view cell, ColumnReader& column) const {
    if (column.mode == Mode::numbers) {
      const auto value =
          plain_number(base::trimmed(cell), dialect_.decimal.value_or(Decimal::point));
      if (value || means_missing(cell, options_.missing)) {
        column.cells.push_back(value.value_or(k_empty_cell));
        column.has_words |= !value && !cell.empty();
        return;
      }
      column.mode = column.cells.empty() ? Mode::text : Mode::put_off;
      column.cells.clear();
    }
    if (column.mode == Mode::text) {
      column.cells.push_back(cell.empty() ? k_empty_cell : column.labels.add(cell));
    }
  }

  [[gnu::noinline]] void pad(const Splitter& splitter, ColumnReader& column) const {
    const auto cells = static_cast<std::size_t>(&column - columns_.data());
    if (cells < named_) refuse_line(splitter, cells);
    store("", column);
  }

  [[gnu::noinline]] void finish(Splitter& splitter) const {
    std::size_t cells = columns_.size();
    bool surplus = false;
    for (; splitter.in_record(); ++cells) surplus |= !splitter.cell().empty();
    if (surplus || splitter.quote_left_open()) refuse_line(splitter, cells);
  }

  [[noreturn]] void refuse_line(const Splitter& splitter, std::size_t cells) const {
    const std::string line = "Line " + std::to_string(splitter.line());
    if (splitter.quote_left_open()) {
      base::refuse_table(line + " opens a quote that is never closed.");
    }
    base::refuse_table(line + " has " + base::counted(cells, "cell") + ", but the header has " +
                       std::to_string(named_) + ": " + base::in_quotes(dialect_.names) + ". " +
                       (cells < named_
                            ? "Complete the line, or start it with # if it is a remark."
                            : "A cell that holds the separator needs quotes around it.") +
                       " If those are not the names, give their line as `header`.");
  }

  std::string_view text_;
  const Dialect& dialect_;
  const TableOptions& options_;
  std::vector<ColumnReader> columns_;
  std::size_t named_;  // This counts the columns up to the last that has a name.
};

}  // namespace

std::vector<Column> read_body(std::string_view text, const Dialect& dialect,
                              const TableOptions& options) {
  return BodyReader(text, dialect, options).read();
}

}  // namespace driftline::table

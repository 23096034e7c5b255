#include <cmath>

#include "base/text.hpp"
#include "driftline/table.hpp"
#include "table/columns.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

constexpr std::size_t k_piece_size = 1 << 16;

std::string escaped(const std::string& text) {
  std::string safe = std::string(base::looks_like_formula(text) ? 1 : 0, '\'') + text;
  // Some spreadsheets split at semicolons and tabs too.
  if (safe.find_first_of(",;\t\"\r\n") == std::string::npos && base::trimmed(safe) == safe &&
      !safe.starts_with('#') && !safe.starts_with('`')) {
    return safe;
  }
  std::string result = "\"";
  for (const char c : safe) result.append(c == '"' ? 2 : 1, c);
  return result + '"';
}

}  // namespace
}  // namespace driftline::table

namespace driftline {

void write_csv(const Table& table, const std::function<void(std::string_view)>& write) {
  const std::size_t rows = table::checked_rows(table);
  if (table.columns.empty()) return;
  std::string header;
  std::vector<std::vector<std::string>> labels;
  std::size_t longest_row = 0;
  for (const Column& column : table.columns) {
    header += table::escaped(column.name) + ',';
    std::size_t longest = table::k_number_size;
    labels.emplace_back();
    for (const auto& label : column.labels) {
      longest = std::max(longest, labels.back().emplace_back(table::escaped(label)).size());
    }
    longest_row += longest + 1;
  }
  header.back() = '\n';
  write(header);

  std::vector<char> piece(table::k_piece_size + longest_row);
  char* out = piece.data();
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t c = 0; c < labels.size(); ++c) {
      if (const double cell = table.columns[c].cells[row]; !std::isnan(cell)) {
        out = labels[c].empty()
                  ? table::write_number(out, cell)
                  : std::ranges::copy(labels[c][static_cast<std::size_t>(cell)], out).out;
      }
      *out++ = ',';
    }
    out[-1] = '\n';
    if (out >= piece.data() + table::k_piece_size || row + 1 == rows) {
      write({piece.data(), out});
      out = piece.data();
    }
  }
}

std::string to_csv(const Table& table) {
  // Growing the text step by step would take longer than writing it.
  constexpr std::size_t k_usual_cell = 12;
  std::size_t size = 0;
  for (const Column& column : table.columns) {
    size += column.cells.size() +
            k_usual_cell *
                std::ranges::count_if(column.cells, [](double cell) { return !std::isnan(cell); });
  }
  std::string text;
  text.reserve(size);
  write_csv(table, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace driftline

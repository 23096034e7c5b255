#include "table/csv/dialect.hpp"

#include <set>
#include <span>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/csv/header.hpp"
#include "table/csv/splitter.hpp"
#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

// Instruments write long preambles, and the header must lie within the sample.
constexpr std::size_t k_sample_records = 300;
constexpr std::size_t k_sample_cells = 50'000;

// A sample is the first records, as one separator splits them.
struct Sample {
  char separator = ',';
  std::vector<Record> records;
  std::size_t header = 0;
  std::size_t merit = 0;
};

Sample take_sample(std::string_view text, std::size_t start, char separator,
                   const TableOptions& options) {
  Sample sample{.separator = separator};
  Splitter splitter(text, start, separator);
  std::size_t cells = 0;
  std::size_t width = 0;
  if (options.header) splitter.start_record();
  while (sample.records.size() < k_sample_records && cells < k_sample_cells &&
         (splitter.in_record() || splitter.next_record(width))) {
    width = sample.records.emplace_back(read_record(splitter, options)).cells.size();
    cells += width;
  }
  if (sample.records.empty()) return sample;
  if (!options.header) sample.header = find_header(sample.records);

  // The right separator lays bare the most values, and the name of the time.
  const Record& header = sample.records[sample.header];
  sample.merit = header.cells.size() > 1 && separator != ' ' ? 1 : 0;
  for (const Record& record : sample.records) {
    if (record.cells.size() > 1 && (&record != &header || header.words == 0)) {
      sample.merit += record.values;
    }
  }
  if (header.names_time && header.cells.size() > 1) sample.merit *= 4;
  if (header.cells.size() == 1 && header.words == 1) sample.merit = 0;
  return sample;
}

// R's write.table puts no name above the row names.
bool has_row_names(std::span<const Record> rows, std::size_t names, char separator) {
  std::set<std::string_view> seen;
  bool last_used = false;
  for (const Record& row : rows) {
    const std::string& first = row.cells[0];
    const bool date = parse_stamp(first) && (first.size() > 6 || !is_number(first));
    if (row.cells.size() != names + 1 || date || !seen.insert(first).second) return false;
    // Between commas, one cell too many may as well be a decimal comma.
    if (separator == ',' && is_number(first) && first != std::to_string(seen.size())) return false;
    last_used |= !row.cells.back().empty();
  }
  return last_used;
}

std::optional<Decimal> find_decimal(std::span<const Record> rows) {
  int evidence = 0;
  for (const Record& row : rows) {
    for (const auto& cell : row.cells) evidence += comma_evidence(cell);
  }
  if (evidence == 0) return {};
  return evidence > 0 ? Decimal::comma : Decimal::point;
}

// Gives the start of the text on the line that `header` names, after any # of a comment.
std::size_t start_of_line(std::string_view text, std::size_t start, int line) {
  for (int passed = 1; passed < line && start < text.size(); ++passed) {
    start = std::min(text.find_first_of("\r\n", start), text.size() - 1);
    start += text.substr(start).starts_with("\r\n") ? 2 : 1;
  }
  start = std::min(text.find_first_not_of('#', start), text.size());
  if (start == text.size() || text[start] == '\r' || text[start] == '\n') {
    base::refuse_table("`header` is " + std::to_string(line) + ", but that line holds no names.");
  }
  return start;
}

bool is_text(const std::string& name, std::size_t column, std::span<const Record> rows,
             const TableOptions& options) {
  std::vector<std::string> cells;
  for (const Record& row : rows) {
    if (column < row.cells.size()) cells.push_back(row.cells[column]);
  }
  return keeps_text(name, cells, options);
}

// Reduces "A13" to "a0", so that ids of one scheme look the same.
std::string shape_of(std::string_view id) {
  std::string shape;
  for (const char c : id) {
    const char kind = base::is_digit(c) ? '0' : base::is_letter(c) ? 'a' : c;
    if (!shape.ends_with(kind)) shape += kind;
  }
  return shape;
}

// A row that was commented out has an id like those of the other rows once its # is gone. Where
// whole rows start with # and have no such id, the # is part of it.
bool has_hashed_ids(std::string_view text, const Dialect& dialect, std::span<const Record> rows,
                    const TableOptions& options) {
  std::set<std::string> shapes;
  for (const Record& row : rows) shapes.insert(shape_of(row.cells[0]));
  std::set<std::string> seen;
  for (auto at = text.find('#', dialect.body); at != std::string_view::npos;
       at = text.find('#', at + 1)) {
    if (at == 0 || (text[at - 1] != '\n' && text[at - 1] != '\r')) continue;
    const auto line = text.substr(at, text.find_first_of("\r\n", at) - at);
    if (!line.starts_with("# ") && !line.starts_with("##")) continue;
    Splitter splitter(line, 0, dialect.separator);
    splitter.start_record();
    const Record row = read_record(splitter, options);
    if (row.cells.size() != dialect.names.size() || row.values == 0) continue;
    const std::string id =
        row.cells[0].substr(std::min(row.cells[0].find_first_not_of("# "), row.cells[0].size()));
    if (!shapes.contains(shape_of(id)) && !seen.insert(id).second) return true;
  }
  return false;
}

}  // namespace

bool keeps_text(const std::string& name, std::span<const std::string> cells,
                const TableOptions& options) {
  const auto is_given = [&](const std::string& option) {
    return !option.empty() && base::same_letters(name, option);
  };
  const Hint hint = hint_of(name);
  if (is_given(options.id) || hint == Hint::id) return true;
  return (is_given(options.time) || hint == Hint::time) &&
         std::ranges::any_of(cells, [](std::string_view cell) {
           return cell.size() >= 4 && cell[0] == '0' && base::leading_digits(cell) == cell.size();
         });
}

Dialect find_dialect(std::string_view text, const TableOptions& options) {
  std::size_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  std::string_view separators = "\t;|, ";  // These are in order of preference.
  if (const auto hint = text.substr(start, 6);
      hint.size() == 6 && hint.starts_with("sep=") && base::has(separators, hint[4])) {
    separators = hint.substr(4, 1);
    start += 5;
  }
  if (options.header) start = start_of_line(text, start, *options.header);
  Sample sample = take_sample(text, start, separators.size() == 1 ? separators[0] : ',', options);
  for (const char separator : separators) {
    if (separator == ',' || text.substr(start, 1 << 20).find(separator) == std::string_view::npos) {
      continue;
    }
    Sample other = take_sample(text, start, separator, options);
    const bool preferred = separators.find(separator) < separators.find(sample.separator);
    if (other.merit > sample.merit ||
        (preferred && other.merit > 0 && other.merit == sample.merit)) {
      sample = std::move(other);
    }
  }
  if (sample.records.empty()) base::refuse_table("The table is empty.");

  Dialect dialect{.separator = sample.separator};
  std::span<const Record> rows = sample.records;
  const Record& header = rows[sample.header];
  const auto comment = commented_header(text.substr(start, rows[0].start - start), sample.separator,
                                        rows[0].cells.size(), options);
  if (comment && rows[0].values > 0 && !header.names_time && comment->words > header.words) {
    dialect.names = comment->cells;
    dialect.body = rows[0].start;
  } else {
    if (header.words == 0 && header.values > 0 && !options.header) {
      base::refuse_table(
          "The table has no header. Put the columns' names on its first line, or give the line "
          "that holds them as `header`.");
    }
    const std::size_t first = find_first_row(rows, sample.header);
    if (!options.header) refuse_rival_headers(rows.first(first), sample.header);
    dialect.names = options.header ? header.cells : header_names(rows.first(first), sample.header);
    dialect.body = rows[first - 1].stop;
    rows = rows.subspan(first);
    if (sample.header > 0) {
      dialect.notes.push_back("Passed over " + base::counted(sample.header, "line") +
                              " above the header.");
    }
    if (first > sample.header + 1) {
      dialect.notes.push_back("Took " + base::counted(first - sample.header - 1, "line") +
                              " with no numbers as part of the header.");
    }
  }
  base::require_within(dialect.names.size(), k_max_columns, "columns");
  if (has_row_names(rows, dialect.names.size(), dialect.separator)) {
    dialect.names.insert(dialect.names.begin(), "");
  }
  for (std::size_t c = 0; c < dialect.names.size(); ++c) {
    dialect.as_text.push_back(is_text(dialect.names[c], c, rows, options));
  }
  dialect.hashed_ids = dialect.as_text[0] && dialect.separator != ' ' &&
                       has_hashed_ids(text, dialect, rows, options);
  dialect.decimal = options.decimal ? options.decimal : find_decimal(rows);
  return dialect;
}

}  // namespace driftline::table

#include "table/csv/dialect.hpp"

#include <set>
#include <span>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "table/csv/splitter.hpp"
#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/time/stamp.hpp"

namespace driftline::table {
namespace {

// Instruments write long preambles, and the header must lie within the sample.
constexpr std::size_t k_sample_records = 300;
constexpr std::size_t k_sample_cells = 50'000;

struct Record {
  std::vector<std::string> cells;
  std::size_t start = 0;
  std::size_t stop = 0;
  std::size_t values = 0;  // numbers and dates
  std::size_t words = 0;   // distinct other texts
  bool names_time = false;
};

// The first records, as one separator splits them.
struct Sample {
  char separator = ',';
  std::vector<Record> records;
  std::size_t header = 0;
  std::size_t merit = 0;
};

bool is_number(std::string_view cell) {
  return written_number(cell, Decimal::point) || written_number(cell, Decimal::comma);
}

Record read_record(Splitter& splitter, const TableOptions& options) {
  Record record{.start = splitter.offset()};
  std::set<std::string> words;
  while (splitter.in_record() && record.cells.size() <= k_max_columns) {
    const std::string& cell = record.cells.emplace_back(base::trimmed(splitter.cell()));
    if (means_missing(cell)) continue;
    if (is_number(cell) || parse_stamp(cell)) {
      ++record.values;
    } else if (words.insert(cell).second) {
      const Hint hint = hint_of(cell);
      record.names_time |=
          hint == Hint::time || hint == Hint::calendar || base::same_letters(cell, options.time);
    }
  }
  record.words = words.size();
  record.stop = splitter.offset();
  return record;
}

// The header is the earliest record with the most words: a title has fewer, and so has a row.
std::size_t find_header(const std::vector<Record>& records) {
  std::size_t header = 0;
  std::size_t best = 0;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    const bool last = i + 1 == records.size();
    // A sentence that the separator happens to split is wider than the rows below it.
    if (!last && record.cells.size() > 2 * records[(i + records.size()) / 2].cells.size()) continue;
    const std::size_t merit = 2 * record.words + (record.names_time ? 3 : 0);
    if (merit > best && (record.values == 0 || best == 0 || record.names_time)) {
      best = merit;
      header = i;
    }
    const Record& chosen = records[header];
    const bool rows_began = chosen.names_time && chosen.values == 0 && record.values > 0 &&
                            chosen.words + 1 >= records.back().cells.size();
    if (rows_began) break;
  }
  return header;
}

Sample take_sample(std::string_view text, std::size_t start, char separator,
                   const TableOptions& options) {
  Sample sample{.separator = separator};
  Splitter splitter(text, start, separator);
  std::size_t cells = 0;
  std::size_t width = 0;
  while (sample.records.size() < k_sample_records && cells < k_sample_cells &&
         splitter.next_record(width)) {
    width = sample.records.emplace_back(read_record(splitter, options)).cells.size();
    cells += width;
  }
  if (sample.records.empty()) return sample;
  sample.header = find_header(sample.records);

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

// NumPy writes its header as a comment.
std::optional<Record> commented_header(std::string_view above, char separator,
                                       const TableOptions& options) {
  above = above.substr(0, above.find_last_not_of("\r\n") + 1);
  above = base::trimmed(above.substr(above.find_last_of("\r\n") + 1));
  if (!above.starts_with('#')) return {};
  Splitter splitter(above, 1, separator);
  if (!splitter.next_record(0)) return {};
  return read_record(splitter, options);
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

void require_text(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    base::refuse_table("The table is UTF-16. Save it as CSV UTF-8.");
  }
  for (const std::string_view magic :
       {"PK\x03\x04", "\x1f\x8b", "\xfd\x37zXZ", "\xd0\xcf\x11\xe0", "PAR1\x15"}) {
    if (text.starts_with(magic)) {
      base::refuse_table(
          "This is a workbook or a compressed file, not text. Unpack it, or save it as CSV.");
    }
  }
}

}  // namespace

Dialect find_dialect(std::string_view text, const TableOptions& options) {
  require_text(text);
  std::size_t start = text.starts_with("\xef\xbb\xbf") ? 3 : 0;
  std::string_view separators = "\t;|, ";  // in order of preference
  if (const auto hint = text.substr(start, 6);
      hint.size() == 6 && hint.starts_with("sep=") && base::has(separators, hint[4])) {
    separators = hint.substr(4, 1);
    start += 5;
  }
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
  const auto comment =
      commented_header(text.substr(start, rows[0].start - start), sample.separator, options);
  const Record& header = rows[sample.header];
  if (comment && comment->cells.size() == rows[0].cells.size() && rows[0].values > 0 &&
      !header.names_time && comment->words > header.words) {
    dialect.names = comment->cells;
    dialect.body = rows[0].start;
  } else {
    if (header.words == 0 && header.values > 0) {
      base::refuse_table("The table has no header. Put the columns' names on its first line.");
    }
    dialect.names = header.cells;
    dialect.body = header.stop;
    rows = rows.subspan(sample.header + 1);
    if (sample.header > 0) {
      dialect.notes.push_back("Passed over " + base::counted(sample.header, "line") +
                              " above the header.");
    }
  }
  base::require_within(dialect.names.size(), k_max_columns, "columns");

  if (rows.size() > 1 && rows[0].values == 0 && rows[1].values > 0) {
    dialect.notes.emplace_back("Passed over the line below the header, which has no numbers.");
    dialect.body = rows[0].stop;
    rows = rows.subspan(1);
  }
  if (has_row_names(rows, dialect.names.size(), dialect.separator)) {
    dialect.names.insert(dialect.names.begin(), "");
  }
  dialect.decimal = options.decimal ? options.decimal : find_decimal(rows);
  return dialect;
}

}  // namespace driftline::table

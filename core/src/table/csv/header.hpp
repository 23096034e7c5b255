#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"
#include "table/csv/splitter.hpp"

// This file finds the columns' names among the first records of a file.
namespace driftline::table {

struct Record {
  std::vector<std::string> cells;
  std::size_t start = 0;
  std::size_t stop = 0;
  std::size_t values = 0;  // These are numbers and dates.
  std::size_t words = 0;   // These are the distinct other texts.
  bool names_time = false;
};

[[nodiscard]] bool is_number(std::string_view cell);
[[nodiscard]] Record read_record(Splitter& splitter, const TableOptions& options);

// The header is the earliest record with the most words: a title has fewer, and so has a row.
[[nodiscard]] std::size_t find_header(std::span<const Record> records);

// NumPy and many instruments write the header as a comment, which may have a line of units below
// it. `above` is the text before the first record, and `width` is that record's.
[[nodiscard]] std::optional<Record> commented_header(std::string_view above, char separator,
                                                     std::size_t width,
                                                     const TableOptions& options);

// Gives the first row of data after the header. Rows between the two, such as units, have words
// where the data has values.
[[nodiscard]] std::size_t find_first_row(std::span<const Record> records, std::size_t header);

// In both of these, `records` ends before the first row of data.

// Refuses a header whose next row would serve as the names just as well.
void refuse_rival_headers(std::span<const Record> records, std::size_t header);

// Gives the names in a header of one or several rows.
[[nodiscard]] std::vector<std::string> header_names(std::span<const Record> records,
                                                    std::size_t header);

}  // namespace driftline::table

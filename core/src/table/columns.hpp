#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"
#include "table/names.hpp"

namespace driftline::table {

using Index = std::uint32_t;  // This numbers a row or a level.
inline constexpr Index k_no_index = UINT32_MAX;

// Checks a table that a caller may have built by hand, and gives its number of rows.
std::size_t checked_rows(const Table& table);

// Finds a name, first as it is spelt, or else in another letter case.
[[nodiscard]] Index find_name(const std::vector<std::string>& names, std::string_view name);

// Gives a cell as text. An empty cell gives empty text.
[[nodiscard]] std::string cell_text(const Column& column, std::size_t row);

// Levels are the distinct values of some cells, numbered in the order of first sight.
struct Levels {
  std::vector<Index> of_row;   // An empty cell has `k_no_index`.
  std::vector<Index> example;  // This is the first row of each level.

  [[nodiscard]] std::size_t size() const { return example.size(); }
};
[[nodiscard]] Levels levels_of(std::span<const double> cells);
[[nodiscard]] std::vector<Index> sizes_of(const Levels& levels);

[[nodiscard]] std::vector<std::string> level_texts(const Levels& levels, const Column& column);

// Gives the distinct pairs of two columns' levels.
[[nodiscard]] Levels crossed(const Levels& a, const Levels& b);

// Sorts rows by a key below `keys`, keeping the order of equal ones, and drops those with no key.
// Key k's rows are from starts[k] up to starts[k + 1].
struct Buckets {
  std::vector<Index> rows;
  std::vector<std::size_t> starts;

  [[nodiscard]] std::size_t size() const { return starts.size() - 1; }
  [[nodiscard]] std::span<Index> operator[](std::size_t key) {
    return std::span(rows).subspan(starts[key], starts[key + 1] - starts[key]);
  }
};
[[nodiscard]] Buckets bucket(std::span<const Index> rows, std::span<const Index> key_of_row,
                             std::size_t keys);

[[nodiscard]] std::vector<Index> first_indices(std::size_t count);

// Gives the rows that have a time.
[[nodiscard]] std::vector<Index> timed_rows(std::span<const double> times);
void sort_by_time(std::span<Index> rows, std::span<const double> times);

using Columns = std::vector<const Column*>;

// These are the columns of a table that have no role yet.
class FreeColumns {
 public:
  explicit FreeColumns(const Table& table);

  [[nodiscard]] const Columns& all() const { return free_; }
  [[nodiscard]] const Column* find(std::string_view name) const;

  // Gives the columns that the options do not name as the id, a coordinate, a covariate or an
  // event.
  [[nodiscard]] Columns unclaimed(const TableOptions& options) const;

  // Refuses, naming the option, if there is no such column.
  const Column& take(std::string_view name, std::string_view option);
  void take(const Column& column);

 private:
  Columns free_;
};

[[nodiscard]] std::vector<std::string> names_of(const Columns& columns);
[[nodiscard]] Columns those(Columns columns, const std::function<bool(const Column&)>& test);
[[nodiscard]] Columns those(Columns columns, Hint hint);

}  // namespace driftline::table

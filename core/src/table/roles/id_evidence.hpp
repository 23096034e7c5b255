#pragma once

#include <vector>

#include "table/columns.hpp"

namespace driftline::table {

inline constexpr std::size_t k_many_rows = 4;  // A time with this many rows looks like a snapshot.

// This measures how a table's times repeat, and what that says of a column that may hold ids. A
// slot is a time, or in the long layout a time and a variable: a subject has about one row in each.
class IdEvidence {
 public:
  // `variables` is null in the wide layout.
  IdEvidence(const std::vector<double>& times, const Levels* variables);

  [[nodiscard]] bool hardly_repeated() const {
    return 2 * repeated_ < slots_.size() && 2 * rows_ < 3 * slots_.size();
  }
  [[nodiscard]] bool crowded() const { return 2 * crowded_ >= slots_.size(); }

  // Cell barcodes recur now and then, by chance; subjects recur as a rule.
  [[nodiscard]] bool recurs(const Levels& ids) const;

  // Gives the mean number of rows that share an id and a slot.
  [[nodiscard]] double rows_per_slot(const Levels& ids) const;

  // Says whether rows of one slot share a value far less often than they would by chance. `clearly`
  // asks for more evidence than a small table gives.
  [[nodiscard]] bool separates(const Levels& ids, bool clearly) const;

  // Where each subject has times of its own, only the order of the rows or the values of a
  // `measured` column, which may be null, give the ids away.
  [[nodiscard]] bool interleaves(const Column& column, const Column* measured) const;

  // Says whether many ids recur, and yet no column's values follow them from one time to the next,
  // as when the cells of each snapshot are numbered from 1.
  [[nodiscard]] bool follows_nothing(const Column& id, const Columns& columns) const;

 private:
  [[nodiscard]] bool stacked(const Levels& ids) const;
  [[nodiscard]] double roughness(const Column& column, const Levels* ids) const;

  const std::vector<double>& times_;
  const Levels* variables_;
  Levels slots_;
  std::size_t rows_ = 0;
  std::size_t repeated_ = 0;  // This counts the slots with more than one row.
  std::size_t crowded_ = 0;   // This counts the slots with many.
  mutable std::vector<Index> by_time_;
};

}  // namespace driftline::table

#include "table/roles/id_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "table/numbers.hpp"
#include "table/roles/correlation.hpp"

namespace driftline::table {
namespace {

// Counts the pairs of rows that share a level.
double pairs_within(const Levels& levels) {
  double pairs = 0;
  for (const double size : sizes_of(levels)) pairs += size * (size - 1) / 2;
  return pairs;
}

}  // namespace

IdEvidence::IdEvidence(const std::vector<double>& times, const Levels* variables)
    : times_(times), variables_(variables), slots_(levels_of(times)) {
  if (variables != nullptr) slots_ = crossed(slots_, *variables);
  for (const Index size : sizes_of(slots_)) {
    rows_ += size;
    repeated_ += size > 1;
    crowded_ += size >= k_many_rows;
  }
}

bool IdEvidence::recurs(const Levels& ids) const {
  std::vector<bool> again(ids.size());
  for (std::size_t row = 0; row < times_.size(); ++row) {
    const Index id = ids.of_row[row];
    if (id != k_no_index && times_[row] != times_[ids.example[id]]) again[id] = true;
  }
  const auto rows =
      std::ranges::count_if(ids.of_row, [&](Index id) { return id != k_no_index && again[id]; });
  return 4 * static_cast<std::size_t>(rows) >= rows_;
}

double IdEvidence::rows_per_slot(const Levels& ids) const {
  return static_cast<double>(rows_) /
         static_cast<double>(std::max<std::size_t>(1, crossed(ids, slots_).size()));
}

bool IdEvidence::separates(const Levels& ids, bool clearly) const {
  if (ids.size() < 2 || 4 * ids.size() > 3 * rows_ || !recurs(ids)) return false;
  const auto rows = static_cast<double>(rows_);
  const auto filled = std::ranges::count_if(ids.of_row, [](Index id) { return id != k_no_index; });
  if (static_cast<double>(filled) < 0.9 * rows) return false;
  const double by_chance = pairs_within(slots_) * pairs_within(ids) / (rows * (rows - 1) / 2);
  const double shared = pairs_within(crossed(ids, slots_));
  if (clearly) return by_chance >= 20 && shared <= 0.05 * by_chance;
  return shared <= 0.3 * by_chance ||
         (shared <= rows && shared <= 0.7 * by_chance - 3 * std::sqrt(by_chance));
}

bool IdEvidence::interleaves(const Column& column, const Column* measured) const {
  const Levels ids = levels_of(column.cells);
  if (ids.size() < 2 || 2 * ids.size() > rows_) return false;
  if (stacked(ids)) return true;
  if (variables_ != nullptr || 4 * ids.size() > rows_ || measured == nullptr ||
      !all_whole(column.cells)) {
    return false;
  }
  if (column.labels.empty()) {
    // Ids jump about from one time to the next, and a measurement does not.
    const auto [low, high] =
        std::ranges::minmax(ids.example, {}, [&](Index row) { return column.cells[row]; });
    if (4 * roughness(column, nullptr) < column.cells[high] - column.cells[low]) return false;
  }
  return 2 * roughness(*measured, &ids) < roughness(*measured, nullptr);
}

bool IdEvidence::follows_nothing(const Column& id, const Columns& columns) const {
  constexpr std::size_t k_fewest_ids = 20;  // With fewer, a correlation could go unseen.
  constexpr double k_standard_errors = 4;
  const Levels ids = levels_of(id.cells);
  if (variables_ != nullptr || ids.size() < k_fewest_ids || rows_ < k_fewest_ids * slots_.size()) {
    return false;
  }
  auto rows = timed_rows(times_);
  sort_by_time(rows, times_);
  const std::vector<Index> sizes = sizes_of(slots_);
  // Numbering afresh means that an id of one snapshot is in every larger snapshot too.
  std::vector<Index> ranked = sizes;
  std::ranges::sort(ranked);
  const std::vector<Index> recurrences = sizes_of(ids);
  for (const Index row : rows) {
    const auto larger = ranked.end() - std::ranges::lower_bound(ranked, sizes[slots_.of_row[row]]);
    if (ids.of_row[row] == k_no_index || std::cmp_less(recurrences[ids.of_row[row]], larger)) {
      return false;
    }
  }
  bool measured = false;
  for (const Column* column : columns) {
    if (column == &id || !column->labels.empty() || hint_of(column->name) == Hint::row_name ||
        hint_of(column->name) == Hint::label) {
      continue;
    }
    // The population's own trend would correlate any two of its members, so it is taken out.
    std::vector<double> means(slots_.size());
    for (const Index row : rows) {
      if (!std::isnan(column->cells[row])) {
        means[slots_.of_row[row]] += column->cells[row] / sizes[slots_.of_row[row]];
      }
    }
    std::vector<double> last(ids.size(), k_empty_cell);
    Correlation correlation;
    std::size_t pairs = 0;
    for (const Index row : rows) {
      const double value = column->cells[row] - means[slots_.of_row[row]];
      if (ids.of_row[row] == k_no_index || std::isnan(value)) continue;
      const double before = std::exchange(last[ids.of_row[row]], value);
      // A shared starting point says nothing either way.
      if (!(std::abs(before) > 1e-9 * std::abs(column->cells[row]))) continue;
      correlation.add(before, value);
      ++pairs;
    }
    if (correlation.standard_errors() > k_standard_errors || std::abs(correlation.value()) > 0.5) {
      return false;
    }
    measured |= 4 * pairs >= rows_;
  }
  return measured;
}

// Each id has one block of rows, and time turns back between blocks and hardly within them.
bool IdEvidence::stacked(const Levels& ids) const {
  std::size_t blocks = 1;
  std::size_t restarts = 0;
  std::size_t falls = 0;
  for (std::size_t row = 1; row < times_.size(); ++row) {
    const bool changes = ids.of_row[row] != ids.of_row[row - 1];
    blocks += changes;
    if (times_[row] < times_[row - 1]) ++(changes ? restarts : falls);
  }
  return blocks == ids.size() && 2 * restarts >= blocks && 2 * falls < rows_ - blocks;
}

// Gives the mean change from each value to the next in time, of the same id if there are ids.
double IdEvidence::roughness(const Column& column, const Levels* ids) const {
  if (by_time_.empty()) {
    by_time_ = timed_rows(times_);
    sort_by_time(by_time_, times_);
  }
  std::vector<double> last(ids != nullptr ? ids->size() : 1, k_empty_cell);
  double sum = 0;
  double count = 0;
  for (const Index row : by_time_) {
    const Index id = ids != nullptr ? ids->of_row[row] : 0;
    if (id == k_no_index || std::isnan(column.cells[row])) continue;
    if (!std::isnan(last[id])) {
      sum += std::abs(column.cells[row] - last[id]);
      ++count;
    }
    last[id] = column.cells[row];
  }
  return sum / count;
}

}  // namespace driftline::table

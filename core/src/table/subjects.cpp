#include "table/subjects.hpp"

#include <cmath>

#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/text.hpp"

namespace driftline {
namespace {

using Columns = std::vector<const Column*>;

constexpr std::size_t k_many_rows = 4;  // at one time, for that time to look like a snapshot
constexpr std::string_view k_snapshot_advice = "--set kind=snapshots if nobody is tracked";

// The pairs of rows that share a level.
double pairs_within(const Levels& levels) {
  double pairs = 0;
  for (const double size : sizes_of(levels)) pairs += size * (size - 1) / 2;
  return pairs;
}

bool may_be_ids(const Column& column) {
  return !column.labels.empty() || std::ranges::all_of(column.cells, [](double cell) {
    return std::isnan(cell) || std::round(cell * 100) / 100 == cell;  // as in 7 or 1.10
  });
}

// What the pattern of the times says about a table. A slot is a time, or in the long layout a time
// and a variable: a subject has about one row in each.
class Evidence {
 public:
  Evidence(const std::vector<double>& times, const Levels* variables)
      : times_(times), variables_(variables), slots_(levels_of(times)) {
    if (variables != nullptr) slots_ = crossed(slots_, *variables);
    for (const Index size : sizes_of(slots_)) {
      rows_ += size;
      repeated_ += size > 1;
      crowded_ += size >= k_many_rows;
    }
  }

  [[nodiscard]] bool hardly_repeated() const {
    return 2 * repeated_ < slots_.size() && 2 * rows_ < 3 * slots_.size();
  }
  [[nodiscard]] bool crowded() const { return 2 * crowded_ >= slots_.size(); }

  // Cell barcodes recur now and then, by chance; subjects recur as a rule.
  [[nodiscard]] bool recurs(const Levels& ids) const {
    std::vector<bool> again(ids.size());
    for (std::size_t row = 0; row < times_.size(); ++row) {
      const Index id = ids.of_row[row];
      if (id != k_no_index && times_[row] != times_[ids.example[id]]) again[id] = true;
    }
    const auto rows =
        std::ranges::count_if(ids.of_row, [&](Index id) { return id != k_no_index && again[id]; });
    return 4 * static_cast<std::size_t>(rows) >= rows_;
  }

  [[nodiscard]] double rows_per_slot(const Levels& ids) const {
    return static_cast<double>(rows_) /
           static_cast<double>(std::max<std::size_t>(1, crossed(ids, slots_).size()));
  }

  // Whether rows of one slot share a value far less often than they would by chance. `clearly`
  // asks for more evidence than a small table gives.
  [[nodiscard]] bool separates(const Levels& ids, bool clearly = false) const {
    if (ids.size() < 2 || 4 * ids.size() > 3 * rows_ || !recurs(ids)) return false;
    const auto rows = static_cast<double>(rows_);
    const auto filled =
        std::ranges::count_if(ids.of_row, [](Index id) { return id != k_no_index; });
    if (static_cast<double>(filled) < 0.9 * rows) return false;
    const double by_chance = pairs_within(slots_) * pairs_within(ids) / (rows * (rows - 1) / 2);
    const double shared = pairs_within(crossed(ids, slots_));
    if (clearly) return by_chance >= 20 && shared <= 0.05 * by_chance;
    return shared <= 0.3 * by_chance ||
           (shared <= rows && shared <= 0.7 * by_chance - 3 * std::sqrt(by_chance));
  }

  // Where each subject has times of its own, only the layout or the values give it away.
  [[nodiscard]] bool interleaves(const Levels& ids, const Column& column,
                                 const Column* measured) const {
    if (ids.size() < 2 || 2 * ids.size() > rows_) return false;
    if (stacked(ids)) return true;
    if (variables_ != nullptr || 4 * ids.size() > rows_ || measured == nullptr ||
        !all_whole(column.cells))
      return false;
    if (column.labels.empty()) {
      // Ids jump about from one time to the next, and a measurement does not.
      const auto [low, high] =
          std::ranges::minmax(ids.example, {}, [&](Index row) { return column.cells[row]; });
      if (4 * roughness(column, nullptr) < column.cells[high] - column.cells[low]) return false;
    }
    return 2 * roughness(*measured, &ids) < roughness(*measured, nullptr);
  }

 private:
  // Each id has one block of rows, and time turns back between blocks and hardly within them.
  [[nodiscard]] bool stacked(const Levels& ids) const {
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

  // The mean change from each value to the next in time, of the same id if there are ids.
  [[nodiscard]] double roughness(const Column& column, const Levels* ids) const {
    if (by_time_.empty()) {
      by_time_ = first_indices(times_.size());
      std::erase_if(by_time_, [&](Index row) { return std::isnan(times_[row]); });
      std::ranges::stable_sort(by_time_, {}, [&](Index row) { return times_[row]; });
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

  const std::vector<double>& times_;
  const Levels* variables_;
  Levels slots_;
  std::size_t rows_ = 0;
  std::size_t repeated_ = 0;  // slots with more than one row
  std::size_t crowded_ = 0;   // slots with many
  mutable std::vector<Index> by_time_;
};

[[noreturn]] void ask_for_id(const Columns& candidates, std::string_view otherwise) {
  refuse_table((candidates.size() == 1 ? "Column " : "One of the columns ") +
               in_quotes(names_of(candidates)) + " may track subjects. Give --id " +
               (candidates.size() == 1 ? in_quotes(candidates[0]->name) : "with its name") +
               " if it does, or " + std::string(otherwise) + ".");
}

class Finder {
 public:
  Finder(FreeColumns& columns, const std::vector<double>& times, const Levels* variables,
         const TableOptions& options, std::vector<std::string>& notes)
      : columns_(columns), evidence_(times, variables), options_(options), notes_(notes) {}

  Subjects find(const Column* given) {
    Columns named = given != nullptr
                        ? Columns{given}
                        : unclaimed([](const Column& c) { return hint_of(c.name) == Hint::id; });
    Subjects subjects;
    if (options_.kind != Kind::snapshots)
      subjects.id = given != nullptr ? given_id(*given) : best_named(named);
    if (subjects.id == nullptr) subjects = without_named_id(named);
    if (subjects.kind == Kind::snapshots) {
      if (options_.kind) {
        for (const Column* column : separating(true)) named.push_back(column);
      }
      if (!named.empty())
        subjects.label = *std::ranges::max_element(
            named, {}, [](const Column* c) { return levels_of(c->cells).size(); });
    }
    for (const Column* column : named) {
      if (column != subjects.id && (column == given || has(columns_.all(), column))) {
        notes_.push_back("Left out " + in_quotes(column->name) + ", which only labels the rows.");
      }
      columns_.take(*column);
    }
    if (subjects.id != nullptr) columns_.take(*subjects.id);
    return subjects;
  }

 private:
  template <class Test>
  [[nodiscard]] Columns unclaimed(Test test) const {
    Columns found;
    for (const Column* column : columns_.all()) {
      const auto in = [&](const auto& names) {
        return find_name(names, column->name) != k_no_index;
      };
      const bool claimed = in(options_.columns) || in(options_.events) ||
                           (options_.covariates && in(*options_.covariates));
      if (!claimed && test(*column)) found.push_back(column);
    }
    return found;
  }

  [[nodiscard]] Columns separating(bool clearly) const {
    return unclaimed([&](const Column& c) {
      return may_be_ids(c) && evidence_.separates(levels_of(c.cells), clearly);
    });
  }

  [[nodiscard]] const Column* given_id(const Column& column) const {
    return options_.kind || !evidence_.crowded() || evidence_.recurs(levels_of(column.cells))
               ? &column
               : nullptr;
  }

  // Of "site_id" and "patient_id", the subject is the one that tells the rows of a time apart.
  [[nodiscard]] const Column* best_named(const Columns& named) const {
    Columns best;
    Levels best_ids;
    double fewest = HUGE_VAL;
    for (const Column* column : named) {
      Levels ids = levels_of(column->cells);
      if (!evidence_.recurs(ids)) continue;
      const double rows = evidence_.rows_per_slot(ids);
      if (rows < fewest) {
        best = {column};
        best_ids = std::move(ids);
        fewest = rows;
      } else if (rows == fewest && ids.of_row != best_ids.of_row) {
        best.push_back(column);
      }
    }
    if (best.empty()) return nullptr;
    if (best.size() > 1) ask_for_id(best, k_snapshot_advice);
    if (fewest > 1.5) {
      // It may name a batch or a site, with the subjects in another column or in none.
      Columns candidates = separating(false);
      if (!has(candidates, best[0])) candidates.push_back(best[0]);
      // Text that is shared between these ids names variables, not subjects.
      std::erase_if(candidates, [&](const Column* other) {
        const Levels levels = levels_of(other->cells);
        return other != best[0] && crossed(best_ids, levels).size() > levels.size() &&
               !other->labels.empty();
      });
      if (candidates.size() > 1 || (fewest >= k_many_rows && !options_.kind))
        ask_for_id(candidates, k_snapshot_advice);
    }
    return best[0];
  }

  Subjects without_named_id(const Columns& labels) {
    if (options_.kind == Kind::snapshots) return {Kind::snapshots};
    if (evidence_.hardly_repeated()) {
      if (options_.kind) return {};
      const auto found = std::ranges::find_if(columns_.all(),
                                              [](const Column* c) { return !all_whole(c->cells); });
      const Column* measured = found == columns_.all().end() ? nullptr : *found;
      const Columns candidates = unclaimed([&](const Column& c) {
        return may_be_ids(c) && evidence_.interleaves(levels_of(c.cells), c, measured);
      });
      if (!candidates.empty())
        ask_for_id(candidates, "--set kind=paths if the table is one series");
      return {};
    }
    const Columns candidates = separating(false);
    // Numbers may as well be a second time or a measurement; text that behaves as an id is one.
    if (candidates.size() == 1 && !candidates[0]->labels.empty()) {
      notes_.push_back("Took " + in_quotes(candidates[0]->name) +
                       " as the id, since it tells the rows of each time apart.");
      return {Kind::paths, candidates[0]};
    }
    if (!candidates.empty()) ask_for_id(candidates, k_snapshot_advice);
    if (options_.kind) return {Kind::paths, labels.empty() ? nullptr : labels[0]};
    if (evidence_.crowded()) return {Kind::snapshots};
    refuse_table(
        "Times repeat, but with too few rows for snapshots, and no column seems to track subjects. "
        "Give --id with the column that does, --set kind=paths for one series whose repeats are "
        "averaged, or --set kind=snapshots.");
  }

  FreeColumns& columns_;
  Evidence evidence_;
  const TableOptions& options_;
  std::vector<std::string>& notes_;
};

// The model knows the kind and its own columns, so only the id is left to find.
Subjects for_model(FreeColumns& columns, const std::vector<double>& times, const Levels* variables,
                   TableOptions options, const Schema& trained, std::vector<std::string>& notes) {
  const Column* id = options.id.empty() || options.id == trained.id
                         ? columns.find(trained.id)
                         : &columns.take(options.id, "--id");
  if (id == nullptr) {
    Columns named;
    std::ranges::copy_if(columns.all(), std::back_inserter(named), [&](const Column* column) {
      return hint_of(column->name) == Hint::id && !has(trained.coordinates, column->name) &&
             !has(trained.covariates, column->name);
    });
    // Ids that never repeat are paths of one row, unless the model was trained on one series.
    if (named.size() == 1 && (!trained.id.empty() || trained.kind == Kind::snapshots))
      id = named[0];
  }
  if (id != nullptr) columns.take(*id);
  if (trained.kind == Kind::snapshots) return {Kind::snapshots, nullptr, id};
  if (id != nullptr) return {Kind::paths, id};

  const Evidence evidence(times, variables);
  options.kind = evidence.hardly_repeated() ? options.kind : Kind::paths;
  options.columns = trained.coordinates;
  options.events = trained.events;
  options.covariates = trained.covariates;
  options.covariates->insert(options.covariates->end(), trained.categories.begin(),
                             trained.categories.end());
  const Subjects subjects = Finder(columns, times, variables, options, notes).find(nullptr);
  if (subjects.id == nullptr && !trained.id.empty() && !evidence.hardly_repeated()) {
    refuse_table("Times repeat, and the table lacks the model's id column " +
                 in_quotes(trained.id) + ". Name its id column with --id.");
  }
  return subjects;
}

}  // namespace

Subjects take_subjects(FreeColumns& columns, const std::vector<double>& times,
                       const Levels* variables, const TableOptions& options, const Schema* trained,
                       std::vector<std::string>& notes) {
  if (trained != nullptr) return for_model(columns, times, variables, options, *trained, notes);
  const Column* given = options.id.empty() ? nullptr : &columns.take(options.id, "--id");
  if (given != nullptr && options.kind == Kind::paths) return {Kind::paths, given};
  return Finder(columns, times, variables, options, notes).find(given);
}

}  // namespace driftline

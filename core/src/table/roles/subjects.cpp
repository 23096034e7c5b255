#include "table/roles/subjects.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/id_evidence.hpp"

namespace driftline::table {
namespace {

constexpr std::string_view k_snapshot_advice = "`kind=snapshots` if nobody is tracked";

bool may_be_ids(const Column& column) {
  return !column.labels.empty() || std::ranges::all_of(column.cells, [](double cell) {
    return std::isnan(cell) || std::round(cell * 100) / 100 == cell;  // Examples are 7 and 1.10.
  });
}

// Most tables list each subject's rows together and in order of time, which leaves no doubt.
bool plainly_tracks(const Column& id, const std::vector<double>& times) {
  std::size_t returns = 0;
  for (std::size_t row = 1; row < times.size(); ++row) {
    const bool same = id.cells[row] == id.cells[row - 1];
    if (!(same ? times[row] > times[row - 1] : id.cells[row] > id.cells[row - 1])) return false;
    returns += same ? 1 : 0;
  }
  return 4 * returns >= times.size();
}

bool names_cells(const Column& column) { return base::lowered(column.name).starts_with("cell"); }

[[noreturn]] void ask_for_id(const Columns& candidates, std::string_view otherwise) {
  base::refuse_table((candidates.size() == 1 ? "Column " : "One of the columns ") +
                     base::in_quotes(names_of(candidates)) + " may track subjects. Give " +
                     (candidates.size() == 1 ? "`id=" + base::in_quotes(candidates[0]->name) + "`"
                                             : "`id` with its name") +
                     " if it does, or " + std::string(otherwise) + ".");
}

class SubjectFinder {
 public:
  SubjectFinder(FreeColumns& columns, const IdEvidence& pattern, const TableOptions& options,
                std::vector<std::string>& notes)
      : columns_(columns), pattern_(pattern), options_(options), notes_(notes) {}

  // `named` are the columns whose names say that they are ids, or else the one `given` as the id.
  Subjects find(Columns named, const Column* given) {
    Subjects subjects;
    if (options_.kind != Kind::snapshots) {
      subjects.id = given != nullptr ? given_id(*given) : best_named(named);
    }
    if (subjects.id == nullptr) subjects = without_named_id(named);
    if (subjects.id != nullptr && given == nullptr && !options_.kind &&
        numbers_points(*subjects.id)) {
      if (!base::has(named, subjects.id)) named.push_back(subjects.id);
      subjects = {Kind::snapshots};
    }
    if (subjects.kind == Kind::snapshots) {
      if (options_.kind) {
        for (const Column* column : separating(true)) named.push_back(column);
      }
      if (!named.empty()) {
        subjects.label = *std::ranges::max_element(
            named, {}, [](const Column* c) { return levels_of(c->cells).size(); });
      }
    }
    for (const Column* column : named) {
      if (column != subjects.id && (column == given || base::has(columns_.all(), column))) {
        notes_.push_back("Left out " + base::in_quotes(column->name) +
                         ", which only labels the rows.");
      }
      columns_.take(*column);
    }
    if (subjects.id != nullptr) columns_.take(*subjects.id);
    return subjects;
  }

 private:
  // Only a name such as "cell_id" settles that ids which nothing follows are labels.
  [[nodiscard]] bool numbers_points(const Column& id) const {
    if (!pattern_.follows_nothing(id, columns_.all())) return false;
    if (!names_cells(id)) ask_for_id({&id}, k_snapshot_advice);
    return true;
  }

  [[nodiscard]] Columns separating(bool clearly) const {
    return those(columns_.unclaimed(options_), [&](const Column& c) {
      return may_be_ids(c) && pattern_.separates(levels_of(c.cells), clearly);
    });
  }

  [[nodiscard]] const Column* given_id(const Column& column) const {
    return options_.kind || !pattern_.crowded() || pattern_.recurs(levels_of(column.cells))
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
      if (!pattern_.recurs(ids)) continue;
      const double rows = pattern_.rows_per_slot(ids);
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
      if (!base::has(candidates, best[0])) candidates.push_back(best[0]);
      // Text that is shared between these ids names variables, not subjects.
      std::erase_if(candidates, [&](const Column* other) {
        const Levels levels = levels_of(other->cells);
        return other != best[0] && crossed(best_ids, levels).size() > levels.size() &&
               !other->labels.empty();
      });
      if (candidates.size() > 1 || (fewest >= k_many_rows && !options_.kind)) {
        ask_for_id(candidates, k_snapshot_advice);
      }
    }
    return best[0];
  }

  Subjects without_named_id(const Columns& labels) {
    if (options_.kind == Kind::snapshots) return {Kind::snapshots};
    if (pattern_.hardly_repeated()) {
      if (options_.kind) return {};
      const auto found = std::ranges::find_if(columns_.all(),
                                              [](const Column* c) { return !all_whole(c->cells); });
      const Column* measured = found == columns_.all().end() ? nullptr : *found;
      const Columns candidates = those(columns_.unclaimed(options_), [&](const Column& c) {
        return may_be_ids(c) && pattern_.interleaves(c, measured);
      });
      if (!candidates.empty()) {
        ask_for_id(candidates, "`kind=paths` if the table is one series");
      }
      return {};
    }
    const Columns candidates = separating(false);
    // Numbers may as well be a second time or a measurement; text that behaves as an id is one.
    if (candidates.size() == 1 && !candidates[0]->labels.empty()) {
      notes_.push_back("Took " + base::in_quotes(candidates[0]->name) +
                       " as the id, since it tells the rows of each time apart.");
      return {Kind::paths, candidates[0]};
    }
    if (candidates.size() == 1 && !options_.kind && names_cells(*candidates[0]) &&
        numbers_points(*candidates[0])) {
      return {Kind::paths, candidates[0]};  // The caller makes it a label.
    }
    if (!candidates.empty()) ask_for_id(candidates, k_snapshot_advice);
    if (options_.kind) return {Kind::paths, labels.empty() ? nullptr : labels[0]};
    if (pattern_.crowded()) return {Kind::snapshots};
    base::refuse_table(
        "Times repeat, but with too few rows for snapshots, and no column seems to track subjects. "
        "Give `id` with the column that does, `kind=paths` for one series whose repeats are "
        "averaged, or `kind=snapshots`.");
  }

  FreeColumns& columns_;
  const IdEvidence& pattern_;
  const TableOptions& options_;
  std::vector<std::string>& notes_;
};

// The model knows the kind and its own columns, so only the id is left to find.
Subjects for_model(FreeColumns& columns, const std::vector<double>& times, const Levels* variables,
                   TableOptions options, const Schema& trained, std::vector<std::string>& notes) {
  options.columns = trained.coordinates;
  options.events = trained.events;
  options.covariates = trained.covariates;
  options.covariates->insert(options.covariates->end(), trained.categories.begin(),
                             trained.categories.end());
  const Column* id = options.id.empty() || options.id == trained.id
                         ? columns.find(trained.id)
                         : &columns.take(options.id, "`id`");
  const Columns named = those(columns.unclaimed(options), Hint::id);
  // Ids that never repeat are paths of one row, unless the model was trained on one series.
  if (id == nullptr && named.size() == 1 &&
      (!trained.id.empty() || trained.kind == Kind::snapshots)) {
    id = named[0];
  }
  if (id != nullptr) columns.take(*id);
  if (trained.kind == Kind::snapshots) return {Kind::snapshots, nullptr, id};
  if (id != nullptr) return {Kind::paths, id};

  const IdEvidence pattern(times, variables);
  if (!pattern.hardly_repeated()) options.kind = Kind::paths;
  const Subjects subjects = SubjectFinder(columns, pattern, options, notes).find(named, nullptr);
  if (subjects.id == nullptr && !trained.id.empty() && !pattern.hardly_repeated()) {
    base::refuse_table("Times repeat, and the table lacks the model's id column " +
                       base::in_quotes(trained.id) + ". Name its id column with `id`.");
  }
  return subjects;
}

}  // namespace

Subjects take_subjects(FreeColumns& columns, const std::vector<double>& times,
                       const Levels* variables, const TableOptions& options, const Schema* trained,
                       std::vector<std::string>& notes) {
  if (trained != nullptr) return for_model(columns, times, variables, options, *trained, notes);
  const Column* given = options.id.empty() ? nullptr : &columns.take(options.id, "`id`");
  if (given != nullptr && options.kind == Kind::paths) return {Kind::paths, given};
  const Columns named =
      given != nullptr ? Columns{given} : those(columns.unclaimed(options), Hint::id);
  if (named.size() == 1 && options.kind != Kind::snapshots && !names_cells(*named[0]) &&
      plainly_tracks(*named[0], times)) {
    columns.take(*named[0]);
    return {Kind::paths, named[0]};
  }
  return SubjectFinder(columns, IdEvidence(times, variables), options, notes).find(named, given);
}

}  // namespace driftline::table

#include "table/roles/conditions.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/level_evidence.hpp"

namespace driftline::table {
namespace {

constexpr std::size_t k_most_conditions = 32;  // A field with more is a condition only by its name.
constexpr std::size_t k_most_condition_codes =
    8;  // Numbers with more values are taken as a measurement.

// An arm's share of the samples varies with the cells that were caught, but seldom by more than
// this.
constexpr double k_loose_shares = 0.3;
// A cell type or a measurement may well keep its shares to within that, so they must do better.
constexpr double k_steady_shares = 0.1;

// A table with more coordinates has measurements of few values among them, such as rare genes.
constexpr std::size_t k_most_searched = 100;

// "condition", "Treatment group" and "drug_name" do, but "treatment_response" does not.
bool names_condition(std::string_view name) {
  std::vector<std::string> words = words_of(without_unit(name));
  while (words.size() > 1 &&
         base::is_one_of(words.back(), {"group", "name", "type", "label", "code"})) {
    words.pop_back();
  }
  return !words.empty() &&
         base::is_one_of(words.back(),
                         {"condition", "cond", "arm", "treatment", "treated", "trt", "drug",
                          "perturbation", "stimulus", "stimulation", "stim", "dose", "dosage"});
}

bool names_type(const Field& field) {
  const std::vector<std::string> words = words_of(field.name);
  if (words.empty()) return false;
  // As numbers, a state or a phase may be a measurement.
  return base::is_one_of(words.back(), {"type", "celltype", "subtype", "cluster", "clusters",
                                        "label", "labels", "annotation", "leiden", "louvain"}) ||
         (!field.levels.empty() &&
          base::is_one_of(words.back(), {"state", "phase", "fate", "class", "lineage"}));
}

std::size_t level_count(const Field& field) {
  return field.levels.empty() ? levels_of(field.values).size() : field.levels.size();
}

// Says whether the field has at most so many values, without counting those of a measurement.
bool has_few_values(const Field& field, std::size_t most) {
  std::vector<double> seen;
  for (const double value : field.values) {
    if (!base::has(seen, value)) seen.push_back(value);
    if (seen.size() > most) return false;
  }
  return true;
}

[[noreturn]] void ask(const Field& field) {
  base::refuse_table("Column " + base::in_quotes(field.name) +
                     " may be a condition that members never leave, such as an arm, or a label "
                     "that they may change, "
                     "such as a cell type. Name all the conditions, as in `covariates=" +
                     base::in_quotes(field.name) +
                     "`, or give `covariates=\"\"` if there are none.");
}

}  // namespace

bool groups_members(const Field& field) {
  if (!field.levels.empty()) {
    return names_condition(field.name) || (!field.some_numbers && !field.quantities);
  }
  if (names_condition(field.name)) {
    return hint_of(field.name) == Hint::dose || has_few_values(field, k_most_conditions);
  }
  return all_whole(field.values) && (names_type(field) || hint_of(field.name) == Hint::label);
}

bool is_condition(const Field& field, std::span<const Field* const> coordinates,
                  const Dataset& data) {
  const bool named = names_condition(field.name);
  if (level_count(field) > k_most_conditions) return named;
  const LevelEvidence levels(field, coordinates, data);
  if (levels.names_times()) return false;
  if (named) return true;

  // These are the names of samples, which nothing links from one time to the next.
  if (!levels.recur() && (data.groups() > 2 || hint_of(field.name) == Hint::label)) return false;
  if (levels.share_a_time() && !levels.differ()) return false;

  // A cell type is read off the coordinates, so types cannot start alike. Arms do.
  if (levels.start_alike()) {
    if (levels.shift_in_shares() < (names_type(field) ? k_steady_shares : k_loose_shares)) {
      return true;
    }
    ask(field);
  }
  // Where the position shows the level, the model tells the levels apart without being told.
  if (names_type(field) || levels.follow_position()) return false;
  ask(field);
}

bool codes_conditions(const Field& field, std::span<const Field* const> coordinates,
                      const Dataset& data) {
  if (coordinates.size() > k_most_searched || !has_few_values(field, k_most_condition_codes)) {
    return false;
  }
  std::vector<const Field*> others(coordinates.begin(), coordinates.end());
  std::erase(others, &field);
  const LevelEvidence levels(field, others, data);
  return levels.shift_in_shares() < k_steady_shares && levels.start_alike() && levels.differ();
}

}  // namespace driftline::table

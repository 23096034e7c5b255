// This file chooses the coordinates, covariates and events of a table that is to be trained on.

#include <cmath>
#include <map>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/names.hpp"
#include "table/numbers.hpp"
#include "table/roles/categories.hpp"
#include "table/roles/conditions.hpp"
#include "table/roles/properties.hpp"
#include "table/roles/roles.hpp"

namespace driftline::table {
namespace {

constexpr std::size_t k_most_levels = 32;    // Text with more is no covariate unless named.
constexpr std::size_t k_shortest_count = 8;  // Fewer rows may rise one by one by chance.

enum class Role { open, coordinate, covariate, event, grouping, none };

// A counter numbers the rows of the table, in whatever order they now are, or those of each path.
bool is_counter(const Field& field, const Placement& placement) {
  const auto& values = field.values;
  const bool named = base::is_one_of(field.name, {"index", "idx", "obs", "no", "no.", "nr", "#"});
  if (values.size() < placement.rows.size() || (values.size() < k_shortest_count && !named) ||
      !all_whole(values)) {
    return false;
  }
  const auto [low, high] = std::ranges::minmax(values);
  const bool gapless = low >= 0 && high - low + 1 == static_cast<double>(values.size());
  // R names a saved counter X, and it has gaps once rows are filtered out.
  const bool saved = named || (field.name == "X" && high < 3 * static_cast<double>(values.size()));
  if ((gapless || saved) && levels_of(values).size() == values.size()) return true;

  std::size_t steps = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool first =
        i == 0 || placement.group_of[field.points[i]] != placement.group_of[field.points[i - 1]];
    if (first ? values[i] != 0 && values[i] != 1 : values[i] != values[i - 1] + 1) return false;
    steps += first ? 0 : 1;
  }
  return steps >= k_shortest_count;
}

class RoleChooser {
 public:
  RoleChooser(std::vector<Field> fields, const Placement& placement, const TableOptions& options,
              Dataset& data)
      : fields_(std::move(fields)),
        names_(names_of(fields_)),
        roles_(fields_.size()),
        placement_(placement),
        options_(options),
        data_(data) {}

  std::vector<Field> choose() {
    const std::vector<std::string> covariates =
        options_.covariates.value_or(std::vector<std::string>{});
    if (data_.schema.kind == Kind::snapshots && !options_.events.empty()) {
      base::refuse_table(
          "Events need paths, but the table was read as snapshots. Give `id` if a column tracks "
          "subjects.");
    }
    assign(options_.columns, Role::coordinate, "`columns`");
    assign(covariates, Role::covariate, "`covariates`");
    assign(options_.events, Role::event, "`events`");
    for (Index f = 0; f < fields_.size(); ++f) {
      if (roles_[f] != Role::open) continue;
      roles_[f] = usual_role(fields_[f]);
      order_.push_back(f);
    }
    if (data_.schema.kind == Kind::snapshots) find_conditions();
    for (const auto& [reason, names] : left_out_) {
      data_.notes.push_back("Left out " + base::in_quotes(names) + ": " + reason + ".");
    }

    std::vector<Field> chosen;
    Schema& schema = data_.schema;
    collect(Role::coordinate, schema.coordinates, chosen);
    collect(Role::covariate, schema.covariates, chosen);
    collect(Role::event, schema.events, chosen);
    if (schema.coordinates.empty()) {
      std::string message = "No column is left to forecast.";
      for (const auto& note : data_.notes) message += " " + note;
      if (!schema.covariates.empty()) {
        message += " These never change within a path: " + base::in_quotes(schema.covariates) + ".";
      }
      base::refuse_table(message + " Name the measurements with `columns`.");
    }
    return chosen;
  }

 private:
  void assign(const std::vector<std::string>& names, Role role, const std::string& option) {
    for (const auto& name : names) {
      const Index f = find_name(names_, name);
      if (f == k_no_index) {
        base::refuse_table(option + " names " + base::in_quotes(name) + ", but the choices are " +
                           base::in_quotes(names_) + ".");
      }
      if (roles_[f] != Role::open) {
        base::refuse_table(base::in_quotes(name) +
                           " is named twice among `columns`, `covariates` and `events`.");
      }
      if (fields_[f].values.empty()) {
        base::refuse_table(option + " names " + base::in_quotes(name) +
                           ", which is never observed.");
      }
      roles_[f] = role;
      order_.push_back(f);
    }
  }

  Role leave_out(const Field& field, const std::string& reason) {
    left_out_[reason].push_back(field.name);
    return Role::none;
  }

  Role usual_role(const Field& field) {
    const Hint hint = data_.schema.variable.empty() || field.use == Use::property
                          ? hint_of(field.name)
                          : Hint::none;
    if (field.values.empty()) return leave_out(field, "never observed");
    if (field.use == Use::event) return Role::event;
    if (field.name == data_.schema.infusion) return Role::covariate;
    if (field.use == Use::coordinate && options_.columns.empty()) return Role::coordinate;
    if (hint == Hint::row_name || (field.levels.empty() && is_counter(field, placement_))) {
      return leave_out(field, "row names or a counter");
    }
    const bool paths = data_.schema.kind == Kind::paths;
    if (!paths && hint != Hint::id && hint != Hint::time && hint != Hint::calendar &&
        groups_members(field) && 2 * levels_of(field.values).size() <= field.values.size()) {
      return Role::grouping;
    }
    if (!paths && hint == Hint::dose && !options_.covariates) return Role::grouping;
    if (hint == Hint::id ||
        (hint == Hint::label && field.levels.empty() && all_whole(field.values))) {
      return leave_out(field, "an id");
    }
    if (field.use == Use::none) {
      return leave_out(field, "no part of the dosing records, and not among `covariates`");
    }
    if (field.use == Use::covariate) return role_of_property(field);
    if (paths && !options_.covariates && field.levels.size() <= k_most_levels) {
      refuse_look_alikes(field.levels);
    }
    if (paths && is_property(field, placement_, data_)) return role_of_property(field);
    if (!options_.columns.empty()) return leave_out(field, "not among `columns`");
    if (paths && !(options_.covariates && !field.levels.empty())) {
      refuse_stray_cell(field, placement_, data_);
    }
    if (field.use == Use::property) {
      return leave_out(field, "neither a measurement nor a property of each path");
    }
    if (hint == Hint::time || hint == Hint::calendar) {
      return leave_out(field, "another measure of time");
    }
    if (field.levels.empty() || field.some_numbers || field.quantities) return Role::coordinate;
    return leave_out(field,
                     paths && varies(field) ? "text that is not a property of each path" : "text");
  }

  // Each field that groups the members of snapshots becomes a condition or a label.
  void find_conditions() {
    std::vector<const Field*> coordinates;
    for (Index f = 0; f < fields_.size(); ++f) {
      if (roles_[f] == Role::coordinate && fields_[f].levels.empty()) {
        coordinates.push_back(&fields_[f]);
      }
    }
    std::vector<std::string> conditions;
    for (Index f = 0; f < fields_.size(); ++f) {
      const Field& field = fields_[f];
      const bool grouping = roles_[f] == Role::grouping;
      const bool unnamed =
          roles_[f] == Role::coordinate && options_.columns.empty() && field.levels.empty();
      if (!options_.covariates &&
          (grouping ? is_condition(field, coordinates, data_)
                    : unnamed && codes_conditions(field, coordinates, data_))) {
        refuse_look_alikes(field.levels);
        roles_[f] = Role::covariate;
        conditions.push_back(field.name);
        std::erase(coordinates, &field);
      } else if (grouping) {
        base::require_utf8(field.name);
        data_.schema.labels.push_back(field.name);
      }
    }
    if (!conditions.empty()) {
      data_.notes.push_back("Took " + base::in_quotes(conditions) +
                            (conditions.size() > 1 ? " as conditions" : " as a condition") +
                            ", which members never leave. To choose otherwise, give `covariates`.");
    }
    if (!data_.schema.labels.empty()) {
      data_.notes.push_back(
          "Took " + base::in_quotes(data_.schema.labels) +
          (data_.schema.labels.size() > 1 ? " as labels" : " as a label") +
          ", and pooled the members. Name any condition, such as an arm, with `covariates`.");
    }
  }

  Role role_of_property(const Field& field) {
    if (options_.covariates) {
      return leave_out(field, "not among `covariates`");
    }
    if (field.levels.empty()) {
      refuse_leak(field, placement_, data_);
      return Role::covariate;
    }
    if (field.some_numbers) require_numbers(field);
    for (const Field& other : fields_) {
      if (other.levels.empty() && is_property(other, placement_, data_) &&
          names_ranges(field, other, placement_)) {
        return leave_out(field, "only ranges of " + base::in_quotes(other.name));
      }
    }
    const bool shared =
        field.levels.size() <= k_most_levels && field.levels.size() < data_.groups();
    return shared ? Role::covariate : leave_out(field, "text with too many levels for a covariate");
  }

  void collect(Role role, std::vector<std::string>& names, std::vector<Field>& chosen) {
    for (const Index f : order_) {
      if (roles_[f] != role) continue;
      std::vector<Field> parts;
      if (role == Role::covariate && !fields_[f].levels.empty()) {
        base::require_within(fields_[f].levels.size(), k_max_columns,
                             "levels of " + base::in_quotes(names_[f]));
        data_.schema.categories.push_back(names_[f]);
        parts = indicators(fields_[f], fields_[f].levels);
      } else {
        require_numbers(fields_[f]);
        parts.push_back(std::move(fields_[f]));
      }
      for (Field& part : parts) {
        base::require_utf8(part.name);
        names.push_back(part.name);
        chosen.push_back(std::move(part));
      }
    }
  }

  std::vector<Field> fields_;
  std::vector<std::string> names_;
  std::vector<Role> roles_;
  std::vector<Index> order_;  // The fields that the options name come first.
  std::map<std::string, std::vector<std::string>> left_out_;
  const Placement& placement_;
  const TableOptions& options_;
  Dataset& data_;
};

}  // namespace

std::vector<Field> choose_roles(std::vector<Field> fields, const Placement& placement,
                                const TableOptions& options, Dataset& data) {
  return RoleChooser(std::move(fields), placement, options, data).choose();
}

}  // namespace driftline::table

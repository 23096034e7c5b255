// This file finds a trained model's coordinates, covariates and events in another table.

#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/roles/roles.hpp"

namespace driftline::table {
namespace {

// Adds the indicators of each column of text that the model knows.
void expand_categories(std::vector<Field>& fields, Dataset& data) {
  const auto names = names_of(fields);
  for (const auto& category : data.schema.categories) {
    const Index f = find_name(names, category);
    if (f == k_no_index) continue;
    std::vector<std::string> levels;
    for (const auto& name : data.schema.covariates) {
      if (name.starts_with(category + "=")) levels.push_back(name.substr(category.size() + 1));
    }
    fields[f].name = category;
    auto parts = indicators(fields[f], levels);
    if (!parts.empty() && parts[0].values.size() < fields[f].values.size()) {
      data.notes.push_back("Levels of " + base::in_quotes(category) + " other than " +
                           base::in_quotes(levels) +
                           " are new to the model, and count as not given.");
    }
    std::ranges::move(parts, std::back_inserter(fields));
  }
}

}  // namespace

void require_same_roles(const TableOptions& options, const Schema& trained) {
  auto covariates = trained.covariates;
  covariates.insert(covariates.end(), trained.categories.begin(), trained.categories.end());
  const auto require = [](const auto& names, const auto& known, const std::string& option) {
    for (const auto& name : names) {
      if (find_name(known, name) != k_no_index) continue;
      base::refuse_option(option + " names " + base::in_quotes(name) +
                          ", but the model was not trained with it in that role.");
    }
  };
  require(options.columns, trained.coordinates, "`columns`");
  require(options.covariates.value_or(covariates), covariates, "`covariates`");
  require(options.events, trained.events, "`events`");
}

std::vector<Field> match_roles(std::vector<Field> fields, Dataset& data) {
  const Schema& schema = data.schema;
  const auto present = names_of(fields);
  expand_categories(fields, data);
  const auto names = names_of(fields);
  std::vector<Field> matched;
  const auto match = [&](const std::vector<std::string>& wanted) {
    std::vector<std::string> lacking;
    for (const auto& name : wanted) {
      const Index f = find_name(names, name);
      const bool anothers =
          f != k_no_index && names[f] != name &&
          (base::has(schema.coordinates, names[f]) || base::has(schema.covariates, names[f]) ||
           base::has(schema.events, names[f]));
      if (f == k_no_index || anothers) {
        lacking.push_back(name);
        matched.push_back({.name = name});
      } else {
        require_numbers(fields[f]);
        matched.push_back(std::exchange(fields[f], {}));
      }
    }
    return lacking;
  };
  const auto coordinates = match(schema.coordinates);
  const auto covariates = match(schema.covariates);
  const auto events = match(schema.events);

  const auto refuse = [&](const std::vector<std::string>& lacking) {
    base::refuse_table("The model needs " + base::in_quotes(lacking) + ", but the table has " +
                       (present.empty() ? "no measurements" : base::in_quotes(present)) + ".");
  };
  // A plan of doses needs no measurement.
  const bool is_plan = !schema.doses.empty() && base::has(present, schema.doses);
  if ((coordinates.size() == schema.coordinates.size() && !is_plan) ||
      (schema.kind == Kind::snapshots && !coordinates.empty())) {
    refuse(coordinates);
  }
  // In the long layout, a variable that nobody had measured has no row.
  if (!covariates.empty() && schema.variable.empty()) refuse(covariates);
  const auto note = [&](const std::vector<std::string>& lacking, const char* taken_as) {
    if (!lacking.empty()) {
      data.notes.push_back("The table lacks " + base::in_quotes(lacking) + ": taken as " +
                           taken_as + ".");
    }
  };
  note(coordinates, "not observed");
  note(covariates, "not given");
  note(events, "none");
  return matched;
}

}  // namespace driftline::table

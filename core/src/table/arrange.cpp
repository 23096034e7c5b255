// From a table to a dataset: the time, the layout, the subjects, each field's role, the values.

#include <cmath>

#include "driftline/error.hpp"
#include "table/codes.hpp"
#include "table/dataset.hpp"
#include "table/names.hpp"
#include "table/roles.hpp"
#include "table/subjects.hpp"
#include "table/text.hpp"
#include "table/time_axis.hpp"
#include "table/values.hpp"

namespace driftline {
namespace {

// One column names what was measured, and another holds the measurement.
struct LongLayout {
  const Column* values = nullptr;
  std::vector<std::string> names;  // of the variables
  Levels variables;
};

const Column* find_layout_column(FreeColumns& columns, const std::string& given,
                                 const std::string& remembered, Hint hint) {
  if (!given.empty() && given != remembered)
    return &columns.take(given, hint == Hint::value ? "--value" : "--variable");
  if (const Column* column = columns.find(remembered)) return column;
  const Column* found = nullptr;
  for (const Column* column : columns.all()) {
    if (hint_of(column->name) != hint || (hint == Hint::variable && column->labels.empty()))
      continue;
    if (found == nullptr || same_letters(found->name, "name")) found = column;
  }
  return found;
}

std::optional<LongLayout> take_long_layout(FreeColumns& columns, const TableOptions& options,
                                           const Schema* trained, Schema& schema) {
  const Schema known = trained != nullptr ? *trained : Schema{};
  const Column* variable =
      find_layout_column(columns, options.variable, known.variable, Hint::variable);
  const Column* value = find_layout_column(columns, options.value, known.value, Hint::value);
  const bool asked = (!options.variable.empty() && options.variable != known.variable) ||
                     (!options.value.empty() && options.value != known.value);
  if (variable == nullptr || value == nullptr) {
    if (asked) refuse_table("The long layout needs both --variable and --value.");
    return {};
  }
  const bool wide_anyway = same_letters(variable->name, options.id) ||
                           has(known.coordinates, value->name) || has(options.columns, value->name);
  if (wide_anyway && !asked && known.variable.empty()) return {};
  const bool has_id =
      !options.id.empty() || std::ranges::any_of(columns.all(), [](const Column* column) {
        return hint_of(column->name) == Hint::id;
      });
  if (is_one_of(variable->name, {"name", "key"}) && !has_id && !asked && trained == nullptr) {
    const std::string name = in_quotes(variable->name);
    refuse_table("Column " + name + " may name subjects or variables. Give --id " + name +
                 " or --variable " + name + ".");
  }
  columns.take(*variable);
  columns.take(*value);
  schema.variable = variable->name;
  schema.value = value->name;

  const Levels levels = levels_of(variable->cells);
  Categories categories = categories_of(level_texts(levels, *variable), sizes_of(levels));
  require_within(categories.names.size(), k_max_columns, "variables");
  refuse_look_alikes(categories.names);
  LongLayout layout{value, std::move(categories.names), {levels.of_row}};
  layout.variables.example.resize(layout.names.size());
  for (auto row = static_cast<Index>(levels.of_row.size()); row-- > 0;) {
    Index& level = layout.variables.of_row[row];
    if (level != k_no_index) {
      level = categories.of_level[level];
      layout.variables.example[level] = row;
    } else if (!std::isnan(value->cells[row])) {
      refuse_table("Row " + std::to_string(row + 1) + " has a value, but nothing in " +
                   in_quotes(variable->name) + ".");
    }
  }
  return layout;
}

// Averaging would mix what a column such as "sensor" or "eye" tells apart.
void require_true_repeats(const FreeColumns& columns, const Placement& placement) {
  const std::size_t repeats = placement.rows.size() - placement.group_of.size();
  if (4 * repeats < placement.rows.size()) return;
  std::vector<double> points(placement.point_of.size(), std::nan(""));
  for (const Index row : placement.rows) points[row] = placement.point_of[row];
  for (const Column* column : columns.all()) {
    if (column->labels.empty() || 2 * column->labels.size() > placement.rows.size()) continue;
    if (2 * crossed(levels_of(points), levels_of(column->cells)).size() >
        2 * placement.group_of.size() + repeats) {
      refuse_table("Rows that share a subject and a time differ in " + in_quotes(column->name) +
                   ". If it names what was measured, give it as --variable and the measurements as "
                   "--value. To average such rows, name the measurements with --columns.");
    }
  }
}

std::vector<Field> read_fields(const FreeColumns& columns, const std::optional<LongLayout>& layout,
                               const Placement& placement, const Schema& schema) {
  std::vector<Field> fields;
  if (layout) {
    Buckets rows = bucket(placement.rows, layout->variables.of_row, layout->names.size());
    const FieldReader reader(*layout->values, schema.missing);
    for (std::size_t v = 0; v < rows.size(); ++v)
      fields.push_back(reader.read(layout->names[v], rows[v], placement));
  }
  for (const Column* column : columns.all()) {
    fields.push_back(
        FieldReader(*column, schema.missing).read(column->name, placement.rows, placement));
    fields.back().beside_long = layout.has_value();
    if (layout && has(layout->names, column->name))
      refuse_table(in_quotes(column->name) +
                   " is both a column and a variable. Rename one of them.");
  }
  return fields;
}

template <class T>
void add_new(std::vector<T>& list, const std::vector<T>& more) {
  for (const T& item : more) {
    if (!has(list, item)) list.push_back(item);
  }
}

// Naming a model's columns again is harmless, but their roles cannot change.
void require_same_roles(const TableOptions& options, const Schema& trained) {
  auto covariates = trained.covariates;
  add_new(covariates, trained.categories);
  const auto require = [](const auto& names, const auto& known, const std::string& option) {
    for (const auto& name : names) {
      if (find_name(known, name) != k_no_index) continue;
      throw Error(ErrorCode::bad_option,
                  option + " names " + in_quotes(name) +
                      ", but the model was not trained with it in that role.");
    }
  };
  require(options.columns, trained.coordinates, "--columns");
  require(options.covariates.value_or(covariates), covariates, "--covariates");
  require(options.events, trained.events, "--events");
}

Dataset arrange_for(const Table& table, const Schema* trained, const TableOptions& options) {
  const std::size_t rows = checked_rows(table);
  if (rows == 0) refuse_table("The table has no rows of data.");
  require_within(table.columns.size(), k_max_columns, "columns");
  require_within(rows, k_max_rows, "rows");
  require_within(std::uint64_t{rows} * table.columns.size(), k_max_cells, "cells");
  for (const Column& column : table.columns) require_utf8(column.name);
  for (const auto& code : options.missing) require_utf8(code);

  Dataset data{.schema = trained != nullptr ? *trained : Schema{}, .notes = table.notes};
  Schema& schema = data.schema;
  add_new(schema.missing, options.missing);
  add_new(schema.real, options.real);
  schema.variable = schema.value = "";

  FreeColumns columns(table);
  const TimeAxis axis = take_time_axis(columns, options, trained);
  schema.time = axis.name;
  schema.time_form = axis.form;
  const auto layout = take_long_layout(columns, options, trained, schema);
  const Subjects subjects = take_subjects(
      columns, axis.times, layout ? &layout->variables : nullptr, options, trained, data.notes);
  schema.kind = subjects.kind;
  schema.id = subjects.id != nullptr ? subjects.id->name : "";

  if (schema.kind == Kind::snapshots && layout && layout->names.size() > 1 &&
      subjects.label == nullptr) {
    refuse_table(
        "In the long layout, snapshots need a column that says which rows are one point. Name it "
        "with --id.");
  }
  const Placement placement =
      schema.kind == Kind::paths
          ? place_paths(axis.times, subjects.id, data)
          : place_snapshots(axis.times, layout ? subjects.label : nullptr, data);
  if (trained == nullptr && !layout && options.columns.empty())
    require_true_repeats(columns, placement);

  auto fields = read_fields(columns, layout, placement, schema);
  fields = trained != nullptr ? match_roles(std::move(fields), data)
                              : choose_roles(std::move(fields), placement, options, data);
  refuse_missing_codes(fields, placement, data, trained != nullptr);
  fill_values(std::move(fields), data);
  if (trained == nullptr && schema.kind == Kind::snapshots) shuffle_snapshots(data);
  return data;
}

}  // namespace

Dataset arrange(const Table& table, const TableOptions& options) {
  return arrange_for(table, nullptr, options);
}

Dataset arrange(const Table& table, const Schema& trained, const TableOptions& options) {
  require_same_roles(options, trained);
  return arrange_for(table, &trained, options);
}

}  // namespace driftline

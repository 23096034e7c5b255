// A table becomes a dataset in this order: the time, the layout, the subjects, the doses, each
// field's role, and the values.

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/dataset/dataset.hpp"
#include "table/dataset/members.hpp"
#include "table/dataset/values.hpp"
#include "table/dosing/dosing.hpp"
#include "table/numbers.hpp"
#include "table/roles/codes.hpp"
#include "table/roles/long_layout.hpp"
#include "table/roles/roles.hpp"
#include "table/roles/subjects.hpp"
#include "table/roles/time_columns.hpp"
#include "table/time/time_axis.hpp"

namespace driftline::table {
namespace {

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
      base::refuse_table(
          "Rows that share a subject and a time differ in " + base::in_quotes(column->name) +
          ". If it names what was measured, give it as `variable` and the measurements as "
          "`value`. To average such rows, name the measurements with `columns`.");
    }
  }
}

// Python's None is a gap in a column that a model knows as numbers, even with no number beside it.
FieldReader reader_for(const Column& column, const Schema& schema) {
  std::vector<std::string> missing = schema.missing;
  if (schema.width() > 0 && find_name(schema.categories, column.name) == k_no_index) {
    missing.emplace_back("none");
  }
  return {column, missing};
}

std::vector<Field> read_fields(const FreeColumns& columns, const std::optional<LongLayout>& layout,
                               const std::optional<Dosing>& dosing, const Placement& placement,
                               const Schema& schema, const TableOptions& options) {
  std::vector<Field> fields;
  if (layout) {
    Buckets rows = bucket(dosing ? dosing->measured_rows() : placement.rows,
                          layout->variables.of_row, layout->names.size());
    const FieldReader reader(*layout->values, schema.missing);
    for (std::size_t v = 0; v < rows.size(); ++v) {
      fields.push_back(reader.read(layout->names[v], rows[v], placement));
    }
  }
  for (const Column* column : columns.all()) {
    const FieldReader reader = reader_for(*column, schema);
    Field& field =
        fields.emplace_back(dosing ? dosing->read(*column, reader, options)
                                   : reader.read(column->name, placement.rows, placement));
    if (field.values.empty() && !placement.undated.empty()) {
      field = reader.read(column->name, placement.undated, placement);
      field.use = Use::property;
    }
    if (!layout) continue;
    field.use = Use::property;
    if (base::has(layout->names, column->name)) {
      base::refuse_table(base::in_quotes(column->name) +
                         " is both a column and a variable. Rename one of them.");
    }
  }
  return fields;
}

// A study's database keeps a subject's age and sex on a row of their own, which has no time.
bool has_enrolments(const FreeColumns& columns, const std::vector<double>& times) {
  if (std::ranges::none_of(times, [](double time) { return std::isnan(time); })) return false;
  return std::ranges::any_of(columns.all(), [&](const Column* column) {
    for (std::size_t row = 0; row < times.size(); ++row) {
      if (!std::isnan(times[row]) && !means_missing(cell_text(*column, row))) return false;
    }
    return !all_empty(column->cells);
  });
}

template <class T>
void add_new(std::vector<T>& list, const std::vector<T>& more) {
  for (const T& item : more) {
    if (!base::has(list, item)) list.push_back(item);
  }
}

// Only training reads known rates of growth, since the model then has them as a function.
const Column* take_rates(FreeColumns& columns, const TableOptions& options, const Schema* trained) {
  if (trained != nullptr || options.growth.empty()) return nullptr;
  if (columns.find(options.growth) == nullptr) {
    base::refuse_table("`growth` is " + base::in_quotes(options.growth) +
                       ", but must be auto, learned, none or one of the columns " +
                       base::in_quotes(names_of(columns.all())) + ".");
  }
  return &columns.take(options.growth, "`growth`");
}

Dataset arrange_for(const Table& given, const Schema* trained, TableOptions options,
                    EmptyRows empty) {
  const std::size_t rows = checked_rows(given);
  if (rows == 0) base::refuse_table("The table has no rows of data.");
  base::require_table_size(rows, given.columns.size());
  const auto by_rows = unpivoted(given, options, trained);
  const Table& table = by_rows ? *by_rows : given;
  for (const Column& column : table.columns) base::require_utf8(column.name);
  for (const auto& code : options.missing) base::require_utf8(code);

  Dataset data{.schema = trained != nullptr ? *trained : Schema{}, .notes = table.notes};
  Schema& schema = data.schema;
  add_new(schema.missing, options.missing);
  add_new(schema.real, options.real);
  schema.variable = schema.value = "";
  if (trained == nullptr && table.notation != Notation{}) schema.notation = table.notation;

  FreeColumns columns(table);
  const TimeAxis axis = take_time_axis(columns, options, trained, data.notes);
  schema.time = axis.name;
  schema.time_form = axis.form;
  const auto layout = take_long_layout(columns, options, trained, schema);
  const Column* rates = take_rates(columns, options, trained);
  auto doses = take_dose_columns(columns, options, trained);
  if (doses) options.kind = Kind::paths;
  const Subjects subjects = take_subjects(
      columns, axis.times, layout ? &layout->variables : nullptr, options, trained, data.notes);
  schema.kind = subjects.kind;
  schema.id = subjects.id != nullptr ? subjects.id->name : "";
  if (rates != nullptr && schema.kind == Kind::paths) {
    base::refuse_option("`growth` is for snapshots, but the table was read as paths");
  }

  if (schema.kind == Kind::snapshots && layout && layout->names.size() > 1 &&
      subjects.label == nullptr) {
    base::refuse_table(
        "In the long layout, snapshots need a column that says which rows are one point. Name it "
        "with `id`.");
  }
  if (!doses && trained == nullptr && schema.kind == Kind::paths) {
    doses = take_lone_dose(columns, subjects.id, options, data);
  }
  Placement placement =
      schema.kind == Kind::paths
          ? place_paths(axis.times, subjects.id, has_enrolments(columns, axis.times), data)
          : place_snapshots(axis.times, layout ? subjects.label : nullptr, data);
  refuse_look_alike_ids(data, trained != nullptr || !options.id.empty());
  if (trained == nullptr && !layout && !doses && options.columns.empty()) {
    require_true_repeats(columns, placement);
  }

  std::optional<Dosing> dosing;
  if (doses) dosing.emplace(*doses, placement, data);
  auto fields = read_fields(columns, layout, dosing, placement, schema, options);
  if (dosing) dosing->add_fields(fields, trained != nullptr);
  fields = trained != nullptr ? match_roles(std::move(fields), data)
                              : choose_roles(std::move(fields), placement, options, data);
  // A plan for a model whose one event is a dose may use ADDL and the like.
  if (trained == nullptr && schema.events.size() == 1 && hint_of(schema.events[0]) == Hint::dose) {
    schema.doses = schema.events[0];
  }
  refuse_missing_codes(fields, placement, data, trained != nullptr);
  if (schema.kind == Kind::snapshots) keep_rows(placement, data);
  fill_values(std::move(fields), empty, data);
  if (schema.kind == Kind::paths) return data;
  if (trained == nullptr) {
    if (rates != nullptr) keep_rates(*rates, placement, data);
    shuffle_snapshots(data);
  } else {
    keep_labels(subjects.label, columns.all(), data);
  }
  return data;
}

}  // namespace

Dataset arrange(const Table& table, const TableOptions& options) {
  return arrange_for(table, nullptr, options, EmptyRows::drop);
}

Dataset arrange(const Table& table, const Schema& trained, const TableOptions& options,
                const std::string& label, EmptyRows empty) {
  require_same_roles(options, trained);
  Dataset data = arrange_for(table, &trained, options, empty);
  if (!label.empty() && trained.kind == Kind::snapshots) keep_label(table, label, data);
  return data;
}

}  // namespace driftline::table

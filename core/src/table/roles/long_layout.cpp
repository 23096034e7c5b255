#include "table/roles/long_layout.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/roles/categories.hpp"

namespace driftline::table {
namespace {

const Column* find_layout_column(FreeColumns& columns, const std::string& given,
                                 const std::string& remembered, Hint hint) {
  if (!given.empty() && given != remembered) {
    return &columns.take(given, hint == Hint::value ? "`value`" : "`variable`");
  }
  if (const Column* column = columns.find(remembered)) return column;
  const Column* found = nullptr;
  for (const Column* column : those(columns.all(), hint)) {
    if (hint == Hint::variable && column->labels.empty()) continue;
    if (found == nullptr || base::same_letters(found->name, "name")) found = column;
  }
  return found;
}

LongLayout read_layout(const Column& variable, const Column& value) {
  const Levels levels = levels_of(variable.cells);
  Categories categories = categories_of(level_texts(levels, variable), sizes_of(levels));
  base::require_within(categories.names.size(), k_max_columns, "variables");
  refuse_look_alikes(categories.names);
  LongLayout layout{&value, std::move(categories.names), {levels.of_row}};
  layout.variables.example.resize(layout.names.size());
  for (auto row = static_cast<Index>(levels.of_row.size()); row-- > 0;) {
    Index& level = layout.variables.of_row[row];
    if (level != k_no_index) {
      level = categories.of_level[level];
      layout.variables.example[level] = row;
    } else if (!std::isnan(value.cells[row])) {
      base::refuse_table("Row " + std::to_string(row + 1) + " has a value, but nothing in " +
                         base::in_quotes(variable.name) + ".");
    }
  }
  return layout;
}

}  // namespace

std::optional<LongLayout> take_long_layout(FreeColumns& columns, const TableOptions& options,
                                           const Schema* trained, Schema& schema) {
  const Schema known = trained != nullptr ? *trained : Schema{};
  const Column* variable =
      find_layout_column(columns, options.variable, known.variable, Hint::variable);
  const Column* value = find_layout_column(columns, options.value, known.value, Hint::value);
  const bool asked = (!options.variable.empty() && options.variable != known.variable) ||
                     (!options.value.empty() && options.value != known.value);
  if (variable == nullptr || value == nullptr) {
    if (asked) base::refuse_table("The long layout needs both `variable` and `value`.");
    return {};
  }
  const bool wide_anyway = base::same_letters(variable->name, options.id) ||
                           base::has(known.coordinates, value->name) ||
                           base::has(options.columns, value->name);
  if (wide_anyway && !asked && known.variable.empty()) return {};
  const bool has_id = !options.id.empty() || !those(columns.all(), Hint::id).empty();
  if (base::is_one_of(variable->name, {"name", "key"}) && !has_id && !asked && trained == nullptr) {
    const std::string name = base::in_quotes(variable->name);
    base::refuse_table("Column " + name + " may name subjects or variables. Give `id=" + name +
                       "` or `variable=" + name + "`.");
  }
  columns.take(*variable);
  columns.take(*value);
  schema.variable = variable->name;
  schema.value = value->name;
  return read_layout(*variable, *value);
}

}  // namespace driftline::table

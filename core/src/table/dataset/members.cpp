#include "table/dataset/members.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"
#include "table/roles/categories.hpp"
#include "table/roles/fields.hpp"

namespace driftline::table {
namespace {

// Fates give each level a column, and learn what it looks like from a thousand or so members.
constexpr std::size_t k_most_label_levels = 200;

bool tells_members_apart(const Column& column, const Dataset& data) {
  const Levels levels = levels_of(column.cells);
  std::vector<double> last_seen(levels.size(), k_empty_cell);
  std::size_t repeats = 0;
  for (std::size_t point = 0; point < data.times.size(); ++point) {
    const Index level = levels.of_row[data.members.rows[point]];
    repeats += level == k_no_index || last_seen[level] == data.times[point] ? 1 : 0;
    if (level != k_no_index) last_seen[level] = data.times[point];
  }
  // Barcodes collide now and then, by chance.
  return 10 * repeats <= data.times.size();
}

}  // namespace

void keep_rows(const Placement& placement, Dataset& data) {
  data.members.rows.resize(data.times.size());
  for (const Index row : placement.rows) data.members.rows[placement.point_of[row]] = row;
}

void keep_rates(const Column& column, const Placement& placement, Dataset& data) {
  const Field field =
      FieldReader(column, data.schema.missing).read(column.name, placement.rows, placement);
  require_numbers(field);
  std::vector<double> of_point(placement.group_of.size(), k_empty_cell);
  for (std::size_t i = 0; i < field.points.size(); ++i) of_point[field.points[i]] = field.values[i];
  data.members.rates.resize(column.cells.size());
  for (const std::size_t row : data.members.rows) {
    data.members.rates[row] = of_point[placement.point_of[row]];
    if (std::isnan(data.members.rates[row])) {
      base::refuse_table("Row " + std::to_string(row + 1) + " has no rate of growth in " +
                         base::in_quotes(column.name) + ". Every member needs one.");
    }
  }
  data.schema.growth = column.name;
}

void keep_labels(const Column* id, Columns columns, Dataset& data) {
  const Schema& schema = data.schema;
  if (id != nullptr) columns.insert(columns.begin(), id);
  for (const Column* column : columns) {
    const auto among = [&](const auto& names) {
      return find_name(names, column->name) != k_no_index;
    };
    if (among(schema.coordinates) || among(schema.covariates) || among(schema.categories)) continue;
    const Hint hint = hint_of(column->name);
    const bool names_rows = hint == Hint::id || hint == Hint::row_name || hint == Hint::label;
    const bool label = among(schema.labels);
    if (!label && column != id && column->labels.empty() &&
        !(names_rows && all_whole(column->cells))) {
      continue;
    }
    if (label || !tells_members_apart(*column, data)) {
      data.members.labels.push_back(*column);
    } else if (!data.members.id) {
      data.members.id = *column;
    }
  }
}

void keep_label(const Table& table, const std::string& name, Dataset& data) {
  FreeColumns columns(table);
  const Column& column = columns.take(name, "`label`");
  std::vector<Column>& labels = data.members.labels;
  std::erase_if(labels, [&](const Column& kept) { return kept.name == column.name; });
  labels.insert(labels.begin(), column);
}

MemberLevels member_levels(const Column& label, const Dataset& data) {
  std::vector<double> cells;
  cells.reserve(data.members.rows.size());
  for (const std::size_t row : data.members.rows) {
    const bool missing = means_missing(cell_text(label, row), data.schema.missing);
    cells.push_back(missing ? k_empty_cell : label.cells[row]);
  }
  const Levels levels = levels_of(cells);
  if (levels.size() == 0 || levels.size() > k_most_label_levels) {
    base::refuse_table("`label` names " + base::in_quotes(label.name) + ", which has " +
                       base::counted(levels.size(), "distinct value") + ". A label has from 1 to " +
                       std::to_string(k_most_label_levels) + ".");
  }
  std::vector<std::string> texts;
  texts.reserve(levels.size());
  for (const Index point : levels.example) {
    texts.push_back(cell_text(label, data.members.rows[point]));
  }
  const Categories categories = categories_of(texts, sizes_of(levels));
  MemberLevels result{.names = categories.names};
  for (const Index level : levels.of_row) {
    result.of_point.push_back(level == k_no_index ? -1
                                                  : static_cast<int>(categories.of_level[level]));
  }
  return result;
}

}  // namespace driftline::table

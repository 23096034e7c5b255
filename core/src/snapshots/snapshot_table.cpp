#include "snapshots/snapshot_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "snapshots/data/snapshot.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {
namespace {

void check_size(double rows, const table::Schema& schema) {
  table::check_result_size(rows * static_cast<double>(schema.width() + 2));
}

// Returns the times to move a snapshot to. One that is the snapshot's own but for rounding becomes
// exactly that.
std::vector<double> from_snapshot(const table::Dataset& data, double from,
                                  std::span<const double> times) {
  std::vector<double> snapped(times.begin(), times.end());
  for (double& time : snapped) {
    if (not_after(data, time, from)) time = from;
  }
  return snapped;
}

// Returns the column of text that a covariate such as "arm=treated" comes from, if there is one.
const std::string* category_of(const std::string& covariate, const table::Schema& schema) {
  const auto category = std::ranges::find_if(schema.categories, [&](const std::string& name) {
    return covariate.starts_with(name + "=");
  });
  return category == schema.categories.end() ? nullptr : &*category;
}

// Adds a covariate to a table. The 0/1 columns of a category's levels become one column of text.
void add_covariate(Column covariate, const table::Schema& schema, Table& table) {
  const std::string* category = category_of(covariate.name, schema);
  if (category == nullptr) return table.columns.push_back(std::move(covariate));
  if (table.columns.back().name != *category) {
    table.columns.push_back({*category, std::vector<double>(covariate.cells.size(), NAN)});
  }
  Column& text = table.columns.back();
  for (std::size_t row = 0; row < text.cells.size(); ++row) {
    if (covariate.cells[row] != 0) text.cells[row] = static_cast<double>(text.labels.size());
  }
  text.labels.push_back(covariate.name.substr(category->size() + 1));
}

// Gathers rows, and lays them out as `time,<coordinates...>,<covariates...>`.
class PointTable {
 public:
  explicit PointTable(const table::Schema& schema) : schema_(schema) {
    for (const std::string& name : schema.coordinates) columns_.push_back({name});
    for (const std::string& name : schema.covariates) columns_.push_back({name});
  }

  void add(double time, std::span<const double> point) {
    times_.push_back(time);
    for (std::size_t c = 0; c < point.size(); ++c) columns_[c].cells.push_back(point[c]);
  }

  Table finish() {
    Table table{table::time_columns(std::move(times_), schema_)};
    for (std::size_t c = 0; c < columns_.size(); ++c) {
      if (c < schema_.coordinates.size()) {
        table.columns.push_back(std::move(columns_[c]));
      } else {
        add_covariate(std::move(columns_[c]), schema_, table);
      }
    }
    return table;
  }

 private:
  const table::Schema& schema_;
  std::vector<double> times_;
  std::vector<Column> columns_;
};

const Column& find_column(const Table& table, const std::string& name, const char* role) {
  const auto column = std::ranges::find(table.columns, name, &Column::name);
  if (column == table.columns.end()) {
    base::refuse_table("the points have no column \"" + name + "\", which is " + role);
  }
  if (column->cells.size() != table.columns.front().cells.size() ||
      !std::ranges::all_of(column->cells, [](double cell) { return std::isfinite(cell); })) {
    base::refuse_table("column \"" + name + "\" lacks a finite value in some row");
  }
  return *column;
}

std::vector<double> read_numbers(const Table& table, const std::string& name, const char* role) {
  const Column& column = find_column(table, name, role);
  if (!column.labels.empty()) base::refuse_table("column \"" + name + "\" is text, not numbers");
  return column.cells;
}

std::vector<double> read_covariate(const Table& table, const std::string& name,
                                   const table::Schema& schema) {
  const char* role = "a covariate of the model";
  const std::string* category = category_of(name, schema);
  if (category == nullptr) return read_numbers(table, name, role);
  const Column& column = find_column(table, *category, role);
  if (column.labels.empty())
    base::refuse_table("column \"" + *category + "\" is numbers, not text");
  const auto level = std::ranges::find(column.labels, name.substr(category->size() + 1));
  std::vector<double> cells = column.cells;
  for (double& cell : cells)
    cell = cell == static_cast<double>(level - column.labels.begin()) ? 1 : 0;
  return cells;
}

}  // namespace

Table moved_snapshots(const table::Dataset& data, const std::vector<double>& times,
                      std::optional<double> until, const Mover& mover) {
  const auto source = [&](double time) { return latest_snapshot(data, time, until); };
  double rows = 0;
  for (const double time : times) {
    rows += static_cast<double>(data.starts[source(time) + 1] - data.starts[source(time)]);
  }
  check_size(rows, data.schema);

  const std::vector<double> sorted = table::increasing(times);
  std::vector<transport::Sample> moved;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const std::size_t group = source(*first);
    const auto end =
        std::find_if(first, sorted.end(), [&](double time) { return source(time) != group; });
    const double from = data.times[data.starts[group]];
    std::ranges::move(mover(snapshot(data, group), from, from_snapshot(data, from, {first, end})),
                      std::back_inserter(moved));
    first = end;
  }
  PointTable table(data.schema);
  for (const double time : times) {
    const transport::Sample& points =
        moved[std::ranges::lower_bound(sorted, time) - sorted.begin()];
    for (std::size_t i = 0; i < points.size(); ++i) table.add(time, points.point(i));
  }
  return table.finish();
}

Table moved_points(const table::Dataset& data, const std::vector<double>& times,
                   std::optional<double> until, const Mover& mover) {
  const std::vector<double> sorted = table::increasing(times);
  if (sorted.empty()) base::refuse_option("sample paths need at least one time");
  const std::size_t group = latest_snapshot(data, sorted.front(), until);
  const transport::Sample start = snapshot(data, group);
  check_size(static_cast<double>(start.size()) * static_cast<double>(sorted.size()), data.schema);
  const double from = data.times[data.starts[group]];
  const std::vector<transport::Sample> moved =
      mover(start, from, from_snapshot(data, from, sorted));
  Column ids{"id"};
  PointTable rows(data.schema);
  for (std::size_t i = 0; i < start.size(); ++i) {
    ids.cells.insert(ids.cells.end(), sorted.size(), static_cast<double>(i));
    for (std::size_t t = 0; t < sorted.size(); ++t) rows.add(sorted[t], moved[t].point(i));
  }
  Table table = rows.finish();
  table.columns.insert(table.columns.begin(), std::move(ids));
  return table;
}

transport::Sample read_points(const Table& points, const table::Schema& schema) {
  transport::Sample sample{schema.width(), {}};
  const std::size_t coordinates = schema.coordinates.size();
  for (std::size_t c = 0; c < sample.dimension; ++c) {
    const std::vector<double> cells =
        c < coordinates ? read_numbers(points, schema.coordinates[c], "a coordinate of the model")
                        : read_covariate(points, schema.covariates[c - coordinates], schema);
    sample.values.resize(cells.size() * sample.dimension);
    for (std::size_t i = 0; i < cells.size(); ++i)
      sample.values[i * sample.dimension + c] = cells[i];
  }
  return sample;
}

std::vector<double> read_point_times(const Table& points, const table::Schema& schema) {
  const bool named = std::ranges::count(points.columns, schema.time, &Column::name) > 0;
  const Column& column =
      find_column(points, named ? schema.time : "time", "needed because the drift depends on time");
  std::vector<double> times = column.cells;
  for (double& time : times) {
    if (column.labels.empty()) {
      time = table::parse_time(time, schema);
      continue;
    }
    if (time < 0 || time >= static_cast<double>(column.labels.size())) {
      base::refuse_table("column \"" + column.name + "\" has a cell with no label");
    }
    time = table::parse_time(column.labels[static_cast<std::size_t>(time)], schema);
  }
  return times;
}

}  // namespace driftline::snapshots

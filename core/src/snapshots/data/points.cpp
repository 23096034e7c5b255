#include "snapshots/data/points.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace driftline::snapshots {
namespace {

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

const std::string& label_of(const Column& column, double cell) {
  if (cell < 0 || cell >= static_cast<double>(column.labels.size())) {
    base::refuse_table("column " + base::in_quotes(column.name) + " has a cell with no label");
  }
  return column.labels[static_cast<std::size_t>(cell)];
}

std::vector<double> read_covariate(const Table& table, std::size_t covariate,
                                   const table::Schema& schema) {
  const char* role = "a condition of the model";
  const std::string& name = table::covariate_column(schema, covariate);
  if (name == schema.covariates[covariate]) return read_numbers(table, name, role);
  const Column& column = find_column(table, name, role);
  if (column.labels.empty()) {
    base::refuse_table("column " + base::in_quotes(name) + " is numbers, not text");
  }
  std::vector<double> cells = column.cells;
  for (double& cell : cells) {
    const std::string level = name + "=" + label_of(column, cell);
    const auto is_level = [&](const std::string& known) {
      return base::same_letters(known, level);
    };
    if (std::ranges::none_of(schema.covariates, is_level)) {
      base::refuse_table("the condition " + base::in_quotes(level) + " is new to the model");
    }
    cell = is_level(schema.covariates[covariate]) ? 1 : 0;
  }
  return cells;
}

}  // namespace

transport::Sample read_points(const Table& points, const table::Schema& schema) {
  transport::Sample sample{schema.width(), {}};
  const std::size_t coordinates = schema.coordinates.size();
  for (std::size_t c = 0; c < sample.dimension; ++c) {
    const std::vector<double> cells =
        c < coordinates ? read_numbers(points, schema.coordinates[c], "a coordinate of the model")
                        : read_covariate(points, c - coordinates, schema);
    sample.values.resize(cells.size() * sample.dimension);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      sample.values[i * sample.dimension + c] = cells[i];
    }
  }
  return sample;
}

std::vector<double> read_point_times(const Table& points, const table::Schema& schema) {
  const bool named = std::ranges::count(points.columns, schema.time, &Column::name) > 0;
  const Column& column = find_column(points, named ? schema.time : "time",
                                     "needed because the result depends on time");
  std::vector<double> times = column.cells;
  for (double& time : times) {
    time = table::parse_time(column.labels.empty() ? Time(time) : Time(label_of(column, time)),
                             schema);
  }
  return times;
}

}  // namespace driftline::snapshots

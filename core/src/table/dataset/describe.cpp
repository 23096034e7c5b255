// This file shows a dataset to the user, as a report or as a table.

#include <cmath>

#include "table/dataset/dataset.hpp"

namespace driftline::table {

Reading describe(const Dataset& data) {
  const Schema& schema = data.schema;
  Reading reading{schema.kind,       schema.id,        schema.time,   schema.coordinates,
                  schema.covariates, schema.events,    data.groups(), 0,
                  data.notes,        schema.time_form, schema.labels, schema.growth};
  for (std::size_t point = 0; point < data.times.size(); ++point) {
    for (const double value : data.row(point).first(schema.coordinates.size())) {
      reading.values += !std::isnan(value);
    }
  }
  return reading;
}

Table to_table(const Dataset& data) {
  const Schema& schema = data.schema;
  Table table{.notes = data.notes};
  if (!schema.id.empty()) {
    Column& id = table.columns.emplace_back(Column{.name = schema.id, .labels = data.ids});
    for (std::size_t group = 0; group < data.groups(); ++group) {
      id.cells.resize(data.starts[group + 1], static_cast<double>(group));
    }
  }
  table.columns.push_back({"time", data.times});
  std::size_t field = 0;
  for (const auto* names : {&schema.coordinates, &schema.covariates, &schema.events}) {
    for (const std::string& name : *names) {
      Column& column =
          table.columns.emplace_back(Column{name, std::vector<double>(data.times.size())});
      for (std::size_t point = 0; point < data.times.size(); ++point) {
        column.cells[point] = data.row(point)[field];
      }
      ++field;
    }
  }
  return table;
}

}  // namespace driftline::table

namespace driftline {

Reading inspect(const Table& table, const TableOptions& options) {
  return table::describe(table::arrange(table, options));
}

Table tidy(const Table& table, const TableOptions& options) {
  return table::to_table(table::arrange(table, options));
}

}  // namespace driftline

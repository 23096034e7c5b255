#include "snapshots/snapshot_table.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "snapshots/data/snapshot.hpp"
#include "snapshots/fates.hpp"
#include "table/dataset/members.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {
namespace {

// These are rows of the dataset, one for each row of a result.
using Rows = std::vector<std::size_t>;

void check_size(double rows, const table::Dataset& data) {
  table::check_result_size(
      rows * static_cast<double>(data.schema.width() + data.members.labels.size() + 2));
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

// Returns the places of `rows` in the order that the user's table has them.
Rows in_table_order(const table::Dataset& data, const Rows& rows) {
  Rows order(rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) { return data.members.rows[rows[i]]; });
  return order;
}

// A column that the result adds must not take the name of one of the user's.
std::string unused_name(std::string name, const table::Dataset& data) {
  while (std::ranges::count(data.members.labels, name, &Column::name) > 0 ||
         std::ranges::count(data.schema.coordinates, name) > 0) {
    name += '_';
  }
  return name;
}

Column select(const Column& column, const table::Dataset& data, const Rows& rows) {
  Column selected{.name = column.name, .labels = column.labels};
  selected.cells.reserve(rows.size());
  for (const std::size_t row : rows) selected.cells.push_back(column.cells[data.members.rows[row]]);
  return selected;
}

Column ids(const table::Dataset& data, const Rows& rows) {
  Column column;
  if (data.members.id) {
    column = select(*data.members.id, data, rows);
  } else {
    for (const std::size_t row : rows) {
      column.cells.push_back(static_cast<double>(data.members.rows[row]));
    }
  }
  if (column.name.empty()) column.name = unused_name("id", data);
  return column;
}

void add_times(std::vector<double> times, const table::Schema& schema, Table& table) {
  std::ranges::move(table::time_columns(std::move(times), schema),
                    std::back_inserter(table.columns));
}

void add_coordinates(const transport::Sample& points, const table::Schema& schema, Table& table) {
  for (std::size_t c = 0; c < schema.coordinates.size(); ++c) {
    table.columns.push_back({schema.coordinates[c], points.coordinate(c)});
  }
}

// The 0/1 covariates of a category's levels become one column of text again.
void add_conditions_and_labels(const table::Dataset& data, const Rows& rows, Table& table) {
  const table::Schema& schema = data.schema;
  for (std::size_t i = 0; i < schema.covariates.size(); ++i) {
    const std::string& name = table::covariate_column(schema, i);
    if (i == 0 || table.columns.back().name != name) {
      table.columns.push_back({name, std::vector<double>(rows.size())});
    }
    Column& column = table.columns.back();
    const bool level = name != schema.covariates[i];
    for (std::size_t at = 0; at < rows.size(); ++at) {
      column.cells[at] += data.row(rows[at])[schema.coordinates.size() + i] *
                          (level ? static_cast<double>(column.labels.size()) : 1);
    }
    if (level) column.labels.push_back(schema.covariates[i].substr(name.size() + 1));
  }
  for (const Column& label : data.members.labels) {
    if (std::ranges::count(table.columns, label.name, &Column::name) > 0) continue;
    table.columns.push_back(select(label, data, rows));
  }
}

}  // namespace

Table moved_snapshots(const table::Dataset& data, const std::vector<double>& times,
                      std::optional<double> until, const Mover& mover) {
  const auto source = [&](double time) { return latest_snapshot(data, time, until); };
  double size = 0;
  for (const double time : times) {
    size += static_cast<double>(data.starts[source(time) + 1] - data.starts[source(time)]);
  }
  check_size(size, data);

  const std::vector<double> sorted = table::increasing(times);
  std::vector<SnapshotModel::Drawn> moved;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const std::size_t group = source(*first);
    const auto end =
        std::find_if(first, sorted.end(), [&](double time) { return source(time) != group; });
    const double from = data.times[data.starts[group]];
    const Rows members = snapshot_rows(data, group);
    for (auto& drawn :
         mover(snapshot(data, group), from, from_snapshot(data, from, {first, end}))) {
      for (std::size_t& origin : drawn.origins) origin = members[origin];
      moved.push_back(std::move(drawn));
    }
    first = end;
  }
  transport::Sample points{data.schema.width(), {}};
  std::vector<double> row_times;
  Rows rows;
  for (const double time : times) {
    const auto& drawn = moved[std::ranges::lower_bound(sorted, time) - sorted.begin()];
    points.add(drawn.points.values);
    row_times.resize(points.size(), time);
    rows.insert(rows.end(), drawn.origins.begin(), drawn.origins.end());
  }
  moved = {};
  Table table;
  add_times(std::move(row_times), data.schema, table);
  add_coordinates(points, data.schema, table);
  if (!rows.empty()) add_conditions_and_labels(data, rows, table);
  return table;
}

Table moved_members(const table::Dataset& data, const std::vector<double>& times,
                    std::optional<double> until, bool weighted, const Follower& follower) {
  const std::vector<double> sorted = table::increasing(times);
  if (sorted.empty()) base::refuse_option("sample paths need at least one time");
  const std::size_t group = latest_snapshot(data, sorted.front(), until);
  const Rows members = snapshot_rows(data, group);
  check_size(static_cast<double>(members.size()) * static_cast<double>(sorted.size()), data);
  const double from = data.times[data.starts[group]];
  const auto moved = follower(snapshot(data, group), from, from_snapshot(data, from, sorted));

  transport::Sample points{data.schema.width(), {}};
  std::vector<double> row_times;
  Rows rows;
  Column weights{unused_name("descendants", data)};
  for (const std::size_t i : in_table_order(data, members)) {
    for (std::size_t t = 0; t < sorted.size(); ++t) {
      points.add(moved[t].points.point(i));
      row_times.push_back(sorted[t]);
      rows.push_back(members[i]);
      if (weighted) weights.cells.push_back(std::exp(moved[t].log_weights[i]));
    }
  }
  Table table{{ids(data, rows)}};
  add_times(std::move(row_times), data.schema, table);
  add_coordinates(points, data.schema, table);
  add_conditions_and_labels(data, rows, table);
  if (weighted) table.columns.push_back(std::move(weights));
  return table;
}

Table fate_table(const SnapshotModel& model, const training::Query& query,
                 const std::vector<double>& times) {
  const table::Dataset& data = query.data;
  const Column& label = data.members.labels.front();
  const table::MemberLevels levels = table::member_levels(label, data);
  Rows visible(data.starts[latest_snapshot(data, data.times.back(), query.until) + 1]);
  std::iota(visible.begin(), visible.end(), 0);
  table::check_result_size(static_cast<double>(visible.size()) * static_cast<double>(times.size()) *
                           static_cast<double>(levels.names.size() + data.members.labels.size() +
                                               data.schema.covariates.size() + 3));
  std::vector<transport::Sample> found;
  found.reserve(times.size());
  for (const double time : times) {
    found.push_back(
        fates(model, query, {levels.of_point, static_cast<int>(levels.names.size())}, time));
  }

  transport::Sample chances{levels.names.size(), {}};
  std::vector<double> seen, asked;
  Rows rows;
  for (const std::size_t row : in_table_order(data, visible)) {
    for (std::size_t t = 0; t < times.size(); ++t) {
      chances.add(found[t].point(row));
      seen.push_back(data.times[row]);
      asked.push_back(times[t]);
      rows.push_back(row);
    }
  }
  // Further digits would be the simulation's noise.
  for (double& chance : chances.values) chance = std::round(chance * 1e6) / 1e6;
  Table table{{ids(data, rows)}};
  add_times(std::move(seen), data.schema, table);
  for (Column& column : table::time_columns(std::move(asked), data.schema)) {
    column.name = unused_name("fate_" + column.name, data);
    table.columns.push_back(std::move(column));
  }
  add_conditions_and_labels(data, rows, table);
  for (std::size_t level = 0; level < levels.names.size(); ++level) {
    table.columns.push_back({label.name + "=" + levels.names[level], chances.coordinate(level)});
  }
  return table;
}

}  // namespace driftline::snapshots

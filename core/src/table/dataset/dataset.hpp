#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::table {

// A schema is what a model remembers of its table, to read later ones the same way and to write
// forecasts.
struct Schema {
  Kind kind = Kind::paths;
  std::string id;    // empty for one path and for snapshots
  std::string time;  // as `TableOptions::time`
  std::vector<std::string> coordinates;
  std::vector<std::string> covariates;  // a column of text gives "name=level" for each level
  std::vector<std::string> events;
  std::vector<std::string> missing;
  std::vector<std::string> categories;  // the columns of text behind the "name=level" covariates
  std::string variable;                 // these two are empty in the wide layout
  std::string value;
  std::vector<double> real;
  TimeForm time_form;
  std::optional<Notation> notation;  // of the training file, unless that had commas and points
  std::string doses;     // dosing records: the event that holds the boluses; otherwise empty
  std::string infusion;  // the covariate that holds the total rate of infusions; empty if none

  [[nodiscard]] std::size_t width() const {
    return coordinates.size() + covariates.size() + events.size();
  }
};

// A table arranged for a model. Paths: a group is a subject, in an order that does not depend on
// the order of the rows, and its times strictly increase. Snapshots: a group is a time, in
// increasing order, and no value is missing. For training its points are in a shuffled order that
// depends neither on the order of the rows nor on the units; for a trained model, in the table's.
struct Dataset {
  Schema schema;
  std::vector<std::string> ids;     // paths: one a group
  std::vector<std::size_t> starts;  // group g is the rows from starts[g] up to starts[g + 1]
  std::vector<double> times;        // one a row; dates are seconds since 1970
  std::vector<double> values;       // coordinates, covariates and events of each row; NaN if empty
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t groups() const { return starts.empty() ? 0 : starts.size() - 1; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return {values.data() + index * schema.width(), schema.width()};
  }
};

// Arranges a table for training, and works out whatever `options` leaves open.
[[nodiscard]] Dataset arrange(const Table& table, const TableOptions& options);

// Arranges a table for a trained model, and matches columns by name. The result has the model's
// coordinates, covariates and events, and this table's id column and form of time.
[[nodiscard]] Dataset arrange(const Table& table, const Schema& trained,
                              const TableOptions& options);

[[nodiscard]] Reading describe(const Dataset& data);
[[nodiscard]] Table to_table(const Dataset& data);  // as `tidy` gives it
[[nodiscard]] TableOptions table_options(const Schema& schema);

// Model files hold a schema as JSON text. Reading throws `bad_model`.
[[nodiscard]] std::string schema_to_json(const Schema& schema);
[[nodiscard]] Schema schema_from_json(const std::string& json);

// Gives the seconds in a number with a unit, such as "90min" or "7d".
[[nodiscard]] std::optional<double> parse_duration(std::string_view text);

// These read and write times in the data's own form, and keep their order.
[[nodiscard]] double parse_time(const Time& time, const Schema& schema);
[[nodiscard]] std::vector<double> parse_times(const Times& times, const Schema& schema);
[[nodiscard]] std::vector<Column> time_columns(std::vector<double> times, const Schema& schema);

}  // namespace driftline::table

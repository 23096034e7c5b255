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
  std::string id;    // This is empty for one path and for snapshots.
  std::string time;  // This has the form of `TableOptions::time`.
  std::vector<std::string> coordinates;
  std::vector<std::string> covariates;  // A column of text gives "name=level" for each level.
  std::vector<std::string> events;
  std::vector<std::string> missing;
  std::vector<std::string> categories;  // These columns of text give the "name=level" covariates.
  std::string variable;                 // This and `value` are empty in the wide layout.
  std::string value;
  std::vector<double> real;
  TimeForm time_form;
  std::optional<Notation> notation;  // This is the training file's, if it was unusual.
  std::string doses;                 // In dosing records, this event holds the boluses.
  std::string infusion;              // This covariate, if any, holds the total rate of infusions.
  std::vector<std::string> labels;   // These columns of the training snapshots were labels.
  std::string growth;  // This column of the training snapshots, if any, held rates of growth.

  [[nodiscard]] std::size_t width() const {
    return coordinates.size() + covariates.size() + events.size();
  }
};

// This is what a table of snapshots says of its members beside their values. Each column has a cell
// for each row of the table.
struct Members {
  std::vector<std::size_t> rows;  // Each point of the dataset comes from this row of the table.
  std::optional<Column> id;
  std::vector<Column> labels;
  std::vector<double> rates;  // These are the known rates of growth, if training has any.
};

// A dataset is a table arranged for a model.
//
// In paths, a group is a subject, and its times strictly increase. The order of the subjects does
// not depend on the order of the rows.
//
// In snapshots, a group is a time, the groups increase, and no value is missing. For training, the
// points are in a shuffled order that depends neither on the order of the rows nor on the units.
// For a trained model, they are in the table's order.
struct Dataset {
  Schema schema;
  std::vector<std::string> ids;     // Each path has one.
  std::vector<std::size_t> starts;  // Group g is the rows from starts[g] up to starts[g + 1].
  std::vector<double> times;        // Each row has one. Dates are seconds since 1970.
  std::vector<double> values;  // A row is coordinates, covariates and events, with NaN for gaps.
  std::vector<std::string> notes;
  Members members;

  [[nodiscard]] std::size_t groups() const { return starts.empty() ? 0 : starts.size() - 1; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const {
    return {values.data() + index * schema.width(), schema.width()};
  }
};

// Arranges a table for training, and works out whatever `options` leaves open.
[[nodiscard]] Dataset arrange(const Table& table, const TableOptions& options);

// A row of a path that has only its time says nothing, unless it is a gap to fill.
enum class EmptyRows { drop, keep };

// Arranges a table for a trained model, and matches columns by name. The result has the model's
// coordinates, covariates and events, and this table's id column and form of time. Members of
// snapshots keep the columns that look like labels, after the column `label` if that is given.
[[nodiscard]] Dataset arrange(const Table& table, const Schema& trained,
                              const TableOptions& options, const std::string& label = {},
                              EmptyRows empty = EmptyRows::drop);

// Returns the column that a covariate comes from, which is "arm" for "arm=treated".
[[nodiscard]] const std::string& covariate_column(const Schema& schema, std::size_t covariate);

[[nodiscard]] Reading describe(const Dataset& data);
[[nodiscard]] Table to_table(const Dataset& data);  // This is what `tidy` returns.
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

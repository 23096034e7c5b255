#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace driftline {

enum class Kind { paths, snapshots };
enum class DateOrder { day_first, month_first };
enum class Decimal { point, comma };

// A notation is how a file separates its cells and marks its decimals.
struct Notation {
  char separator = ',';
  Decimal decimal = Decimal::point;

  bool operator==(const Notation&) const = default;
};

// A form of time is how a table spells its times.
struct TimeForm {
  std::string pattern;      // Examples are "%Y-%m-%d" and "Day %f". Plain numbers have none.
  int offset = 0;           // The time zone is this many seconds east of UTC.
  std::string format;       // This `time_format` is tried first when times are read.
  bool month_ends = false;  // Every time is on the last day of a month.

  // Dates and clock times count in seconds.
  [[nodiscard]] bool in_seconds() const {
    return !pattern.empty() && pattern.find("%f") == std::string::npos;
  }
  [[nodiscard]] bool has_dates() const {
    return in_seconds() && pattern.find_first_of("YyG") != std::string::npos;
  }
};

// These are the times that some labels spell.
struct LabelTimes {
  TimeForm form;
  std::vector<double> seconds;  // Dates count from 1970.
};

struct Column {
  std::string name;
  std::vector<double> cells;        // NaN is an empty cell.
  std::vector<std::string> labels;  // In a column of text, each cell is an index into these.
  std::shared_ptr<const LabelTimes> times;  // A result's column of dates or clock times has these.
};

// A table is columns of equal length. Data, simulations and forecasts all take this form.
struct Table {
  std::vector<Column> columns;
  std::vector<std::string> notes;    // These say what was left out in making the table.
  std::optional<Notation> notation;  // This is set if the text settled its decimal mark.
};

// These say how to read a table. Whatever is left empty is worked out from the table, or taken from
// the model that the table is given to.
struct TableOptions {
  std::string id;    // This column tracks subjects, or names the members of snapshots.
  std::string time;  // This column holds the time. Two are named as "date,time".
  std::vector<std::string> columns;  // These are the coordinates to forecast.
  // Covariates are inputs that hold their value. Those of snapshots are conditions, such as an arm.
  std::optional<std::vector<std::string>> covariates;
  std::vector<std::string> events;      // These inputs act as impulses.
  std::vector<std::string> missing;     // These further codes mean "not observed".
  std::optional<Kind> kind;             // The table holds paths or snapshots.
  std::string variable;                 // In the long layout, this column names what was measured.
  std::string value;                    // In the long layout, this column holds the measurement.
  std::vector<double> real;             // These far-out values are measurements, and not codes.
  std::optional<DateOrder> date_order;  // This settles dates such as 01/02/2024.
  std::optional<Decimal> decimal;       // This is the decimal mark.
  std::optional<int> header;            // This line, counted from 1, holds the columns' names.
  std::string time_format;  // This is a pattern of strptime, or "%f" for a plain number.
  std::string encoding;     // A file that is not UTF-8 needs this, as in "windows-1252".

  // In snapshots, this column holds each member's known rate of growth, which is births less deaths
  // for each member and unit of time.
  std::string growth;

  // This is the notation of a model's training table. It settles 1.234 in a file that has the same
  // separator.
  std::optional<Notation> usual_notation;
};

// Larger tables are refused. A 32-bit target such as WebAssembly has less memory to offer.
inline constexpr std::size_t k_max_columns = 10'000;
inline constexpr std::size_t k_max_cells = sizeof(void*) > 4 ? 200'000'000 : 40'000'000;
inline constexpr std::size_t k_max_rows = k_max_cells / 4;
inline constexpr std::size_t k_max_csv_bytes = k_max_cells * 20;
inline constexpr std::size_t k_max_times = 1'000'000;  // One request may ask for this many.

// A time has the data's own form. It is a number, or text such as "2024-03-01".
using Time = std::variant<double, std::string>;

// Times are numbers, or text of the form "T1,T2,..." or "START:STOP:STEP", which includes STOP.
using Times = std::variant<std::vector<double>, std::string>;

// A reading says how a table was read.
struct Reading {
  Kind kind = Kind::paths;
  std::string id;
  std::string time;
  std::vector<std::string> coordinates;
  std::vector<std::string> covariates;
  std::vector<std::string> events;
  std::size_t groups = 0;          // This counts the paths or the snapshots.
  std::size_t values = 0;          // This counts the observed values of the coordinates.
  std::vector<std::string> notes;  // These say what was averaged, left out or assumed.
  TimeForm time_form;
  std::vector<std::string> labels;  // Members of snapshots keep these columns, such as a cell type.
  std::string growth;               // This column holds their known rates of growth, if any does.
};

[[nodiscard]] Table read_csv(std::string_view text, const TableOptions& options = {});

// Reads columns that a program holds. Text means what it would in a file, so "1,5" and "NA" become
// a number and a gap. Labels must be distinct, and in the order of their first rows.
[[nodiscard]] Table read_columns(Table table, const TableOptions& options = {});

// Makes a column of dates from seconds since 1970. A time zone is in seconds east of UTC.
[[nodiscard]] Column date_column(std::string name, std::vector<double> seconds,
                                 std::optional<int> zone = {});

// Hands the text to `write` piece by piece. The first piece is the header.
void write_csv(const Table& table, const std::function<void(std::string_view)>& write);
[[nodiscard]] std::string to_csv(const Table& table);

// Writes a time that a report gives as a number in the form that the table has.
[[nodiscard]] std::string format_time(double time, const TimeForm& form);

// Writes a length of time to a few digits. For dates and clock times it has a unit, as in "2.5 h".
[[nodiscard]] std::string format_duration(double length, const TimeForm& form);

// Returns the times that lie `leads` after `now`. Leads are written as `Times` are, and for dates
// they have units.
[[nodiscard]] std::vector<double> times_ahead(double now, std::string_view leads,
                                              const TimeForm& form);

[[nodiscard]] Reading inspect(const Table& table, const TableOptions& options = {});

// Returns the rows as a model sees them, sorted and in the wide layout. The columns are the id if
// there is one, "time" as numbers (dates are seconds since 1970), then the coordinates, covariates
// and events.
[[nodiscard]] Table tidy(const Table& table, const TableOptions& options = {});

}  // namespace driftline

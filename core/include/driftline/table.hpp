#pragma once

#include <cstddef>
#include <functional>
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

struct Column {
  std::string name;
  std::vector<double> cells;        // NaN is an empty cell
  std::vector<std::string> labels;  // in a column of text, each cell is an index into these
};

// Columns of equal length. Data, simulations and forecasts all take this form.
struct Table {
  std::vector<Column> columns;
  std::vector<std::string> notes;    // what was passed over or left out in making it
  std::optional<Notation> notation;  // of the text that it was read from, if that settled the mark
};

// These say how to read a table. Whatever is left empty is worked out from the table, or taken from
// the model that the table is given to.
struct TableOptions {
  std::string id;                                      // the column that tracks subjects
  std::string time;                                    // the time column, or "date,time" for two
  std::vector<std::string> columns;                    // the coordinates to forecast
  std::optional<std::vector<std::string>> covariates;  // inputs that hold their value
  std::vector<std::string> events;                     // inputs that act as impulses
  std::vector<std::string> missing;                    // more codes that mean "not observed"
  std::optional<Kind> kind;                            // paths or snapshots
  std::string variable;                 // long layout: the column that names what was measured
  std::string value;                    // long layout: the column that holds the measurement
  std::vector<double> real;             // far-out values that are measurements, not codes
  std::optional<DateOrder> date_order;  // of dates such as 01/02/2024
  std::optional<Decimal> decimal;       // the decimal mark
  std::optional<int> header;            // the line that holds the columns' names, counted from 1
  std::string time_format;  // as strptime takes it, such as "%y%m%d"; "%f" is a plain number
  std::string encoding;     // of a file that is not UTF-8, such as "windows-1252"

  // That of a model's training table. It settles 1.234 in a file that has the same separator.
  std::optional<Notation> usual_notation;
};

// Larger tables are refused. A 32-bit target such as WebAssembly has less memory to offer.
inline constexpr std::size_t k_max_columns = 10'000;
inline constexpr std::size_t k_max_cells = sizeof(void*) > 4 ? 200'000'000 : 40'000'000;
inline constexpr std::size_t k_max_rows = k_max_cells / 4;
inline constexpr std::size_t k_max_csv_bytes = k_max_cells * 20;
inline constexpr std::size_t k_max_times = 1'000'000;  // in one request

// A time in the data's own form: a number, or text such as "2024-03-01".
using Time = std::variant<double, std::string>;

// Numbers, or text: "START:STOP:STEP" with STOP included, or a list "T1,T2,...".
using Times = std::variant<std::vector<double>, std::string>;

// A form of time is how a table spells its times.
struct TimeForm {
  std::string pattern;      // such as "%Y-%m-%d" or "Day %f"; empty for plain numbers
  int offset = 0;           // seconds east of UTC
  std::string format;       // a `time_format` that is tried first when times are read
  bool month_ends = false;  // every time is on the last day of a month

  // Dates and clock times count in seconds.
  [[nodiscard]] bool in_seconds() const {
    return !pattern.empty() && pattern.find("%f") == std::string::npos;
  }
  [[nodiscard]] bool has_dates() const {
    return in_seconds() && pattern.find_first_of("YyG") != std::string::npos;
  }
};

// A reading says how a table was read.
struct Reading {
  Kind kind = Kind::paths;
  std::string id;
  std::string time;
  std::vector<std::string> coordinates;
  std::vector<std::string> covariates;
  std::vector<std::string> events;
  std::size_t groups = 0;          // paths or snapshots
  std::size_t values = 0;          // observed values of the coordinates
  std::vector<std::string> notes;  // what was averaged, left out or assumed
  TimeForm time_form;
};

[[nodiscard]] Table read_csv(std::string_view text, const TableOptions& options = {});

// Hands the text to `write` piece by piece. The first piece is the header.
void write_csv(const Table& table, const std::function<void(std::string_view)>& write);
[[nodiscard]] std::string to_csv(const Table& table);

// A time that a report gives as a number, in the form that the table has.
[[nodiscard]] std::string format_time(double time, const TimeForm& form);

// A length of time, to a few digits. For dates and clock times it has a unit, as in "2.5 h".
[[nodiscard]] std::string format_duration(double length, const TimeForm& form);

// The times that lie `leads` after `now`. Leads are written as `Times` are; for dates, with units.
[[nodiscard]] std::vector<double> times_ahead(double now, std::string_view leads,
                                              const TimeForm& form);

[[nodiscard]] Reading inspect(const Table& table, const TableOptions& options = {});

// The rows as a model sees them, sorted and in the wide layout: the id if there is one, "time" as
// numbers (dates are seconds since 1970), then the coordinates, covariates and events.
[[nodiscard]] Table tidy(const Table& table, const TableOptions& options = {});

}  // namespace driftline

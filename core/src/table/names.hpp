#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driftline::table {

// A hint is what a column's name says that it holds, in any letter case.
enum class Hint {
  none,
  time,      // "time", "date", "Time (s)", "t"
  calendar,  // "day", "year", "frame": the time if nothing else is, and never a measurement
  duration,  // "days", "hours": the time if nothing else is, and otherwise a measurement
  id,
  label,  // "cell", "batch": whole numbers there are no measurement, but need not track anybody
  row_name,
  variable,
  value,
  dose,  // "AMT", "dose", "Dose (mg)"
};

[[nodiscard]] Hint hint_of(std::string_view name);

// "RecordID", "record_id" and "Record id" all give "record" and "id".
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

// Leaves out a unit in brackets, as in "RATE (mg/h)".
[[nodiscard]] std::string_view without_unit(std::string_view name);

}  // namespace driftline::table

#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace driftline::table {

// A hint is what a column's name says that it holds, in any letter case.
enum class Hint {
  none,
  time,      // Examples are "time", "date", "Time (s)" and "t".
  calendar,  // "day" or "frame" is the time if nothing else is, and never a measurement.
  duration,  // "days" or "hours" is the time if nothing else is, and otherwise a measurement.
  id,
  label,  // Whole numbers under "cell" or "batch" measure nothing, and need not track anybody.
  row_name,
  variable,
  value,
  dose,  // Examples are "AMT", "dose" and "Dose (mg)".
};

[[nodiscard]] Hint hint_of(std::string_view name);

// "RecordID", "record_id" and "Record id" all give "record" and "id".
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

// Leaves out a unit in brackets, as in "RATE (mg/h)".
[[nodiscard]] std::string_view without_unit(std::string_view name);

}  // namespace driftline::table

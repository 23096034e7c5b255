#pragma once

#include <string>
#include <vector>

#include "driftline/reports.hpp"

namespace driftline::cli {

// Reports for people, as whole lines.
[[nodiscard]] std::string report(const Reading& reading);
[[nodiscard]] std::string report(const ModelInfo& info);
[[nodiscard]] std::string report(const Evaluation& evaluation, const TimeForm& form);
[[nodiscard]] std::string report(const Summary& summary, const ModelInfo& info);

// Rows of cells in columns: the first flush left, the others flush right.
[[nodiscard]] std::string aligned(const std::vector<std::vector<std::string>>& rows);

// Writes a number to four significant digits.
[[nodiscard]] std::string figure(double value);

// Both write to standard error.
void tell(const std::string& lines);
void tell_notes(const std::vector<std::string>& notes);

}  // namespace driftline::cli

#pragma once

#include <set>
#include <string>
#include <string_view>

// The library's errors and notes name options by their fields. Here they become what a user types.
namespace driftline::cli {

// Records the flags of the command that is running, without their dashes.
void set_known_flags(std::set<std::string> flags);

// Spells an option of a fit with --set, unless the command has a flag for it.
[[nodiscard]] std::string spelled(std::string_view message);

// Spells the options in every list of "notes" in a report.
[[nodiscard]] std::string spelled_json(std::string_view report);

}  // namespace driftline::cli

#pragma once

#include "systems/path_system.hpp"
#include "table/dataset.hpp"

namespace driftline {

[[nodiscard]] std::vector<const PathSystem*> path_systems();

// Throws `bad_option`, listing the systems.
[[nodiscard]] const PathSystem& path_system(std::string_view name);

[[nodiscard]] Table simulate_paths(const PathSystem& system, const SimulateOptions& options);

[[nodiscard]] Table path_truth(std::string_view name, const Table& data, const Times& times,
                               const std::optional<Time>& until);

// The exact answer for one path of `data`, whose coordinates are the system's, at increasing
// times. It is NaN before the path's first row, and wholly if that is after `until`.
void expect_path(const PathSystem& system, const Dataset& data, std::size_t path,
                 std::span<const double> times, std::optional<double> until,
                 std::vector<double>& values);

}  // namespace driftline

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "driftline/driftline.hpp"

// Settings cross as JSON text, so that a wrong type is an Error here and never a JavaScript
// exception through C++ frames.
namespace driftline::bindings {

// The settings of a forecast or an evaluation, but for its times.
struct Request {
  std::optional<Time> until;
  std::string truth;
  Options options;  // the seed and how to read the table
};

// `remembered` is how a model reads tables, which the JSON may override.
[[nodiscard]] Options parse_options(std::string_view json, const TableOptions& remembered = {});
[[nodiscard]] Request parse_request(std::string_view json, const TableOptions& remembered = {});
[[nodiscard]] SimulateOptions parse_simulation(std::string_view json);

[[nodiscard]] std::string systems_to_json();

}  // namespace driftline::bindings

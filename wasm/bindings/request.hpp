#pragma once

#include <emscripten/val.h>

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "driftline/driftline.hpp"

// Translates between the values of wasm/src/wire.ts and the library's. Settings arrive as JSON
// text, so that a wrong type is an Error here and never a JavaScript exception through C++ frames.
namespace driftline::bindings {

using emscripten::val;

// The settings of a call that is not a training.
struct Request {
  std::optional<Times> times;
  std::optional<Time> until;
  std::string truth;
  Options options;  // the seed and how to read the table
};

struct Observation {
  Time time;
  std::map<std::string, double> values;
};

// `remembered` is how a model reads tables, which the JSON may override.
[[nodiscard]] Options parse_options(std::string_view json, const TableOptions& remembered = {});
[[nodiscard]] Request parse_request(std::string_view json, const TableOptions& remembered = {});
[[nodiscard]] const Times& required_times(const Request& request);
[[nodiscard]] SimulateOptions parse_simulation(std::string_view json);
[[nodiscard]] Observation parse_observation(std::string_view json);

[[nodiscard]] std::string bytes_from_js(const val& bytes);
[[nodiscard]] Table table_from_js(const val& data, const TableOptions& options);

// These copy, because a view of the heap dies when memory grows.
[[nodiscard]] val bytes_to_js(std::string_view bytes);
[[nodiscard]] val table_to_js(const Table& table);
[[nodiscard]] val forecast_to_js(Forecast forecast);
[[nodiscard]] std::string systems_to_json();

}  // namespace driftline::bindings

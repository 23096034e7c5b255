#pragma once

#include <emscripten/val.h>

#include <map>
#include <string>
#include <string_view>

#include "driftline/driftline.hpp"

// Copies tables, times and bytes between the forms of wasm/src/wire.ts and the library's. Nothing
// is handed out as a view, because a view of the heap dies when memory grows.
namespace driftline::bindings {

using emscripten::val;

// Refuses CSV that is too large to read, before it is copied anywhere.
void check_csv_size(double bytes);

[[nodiscard]] std::string bytes_from_js(const val& bytes);
[[nodiscard]] Table table_from_js(const val& data, const TableOptions& options = {});
[[nodiscard]] Time time_from_js(const val& time);
[[nodiscard]] Times times_from_js(const val& times);
[[nodiscard]] std::map<std::string, double> row_from_js(const val& names, const val& cells);

[[nodiscard]] val bytes_to_js(std::string_view bytes);
[[nodiscard]] val table_to_js(const Table& table);
[[nodiscard]] val forecast_to_js(Forecast forecast);
[[nodiscard]] val evaluation_to_js(const Evaluation& evaluation);

}  // namespace driftline::bindings

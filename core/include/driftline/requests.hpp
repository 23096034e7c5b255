#pragma once

#include <string>
#include <string_view>

#include "driftline/model.hpp"
#include "driftline/systems.hpp"

// This header has what a binding to another language needs, so that it parses and checks nothing
// itself.
namespace driftline {

// Each sets the fields that a JSON object names, as `Options::set_json` does.
void set_json(ForecastOptions& request, std::string_view object);
void set_json(EvaluateOptions& request, std::string_view object);
void set_json(FateOptions& request, std::string_view object);
void set_json(CrossValidateOptions& request, std::string_view object);
void set_json(SimulateOptions& request, std::string_view object);

// Returns a JSON object with the fields of `Options` and of each request, to check a binding's
// types against. A field has a "type" (text, number, boolean, duration, time, times, or the array
// of its choices), and "list" says whether it takes several values.
[[nodiscard]] std::string declared_options();

// Returns `systems()` as a JSON array.
[[nodiscard]] std::string declared_systems();

}  // namespace driftline

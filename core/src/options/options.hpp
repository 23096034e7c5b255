#pragma once

#include <string>

#include "driftline/options.hpp"

namespace driftline::options {

// Throws `bad_option` with the field, its value and the rule.
void validate(const Options& options);

// Throws `bad_option` if a field is set that only the other kind of model has.
void refuse_foreign_options(const Options& options, Kind kind);

// A JSON object of the fields that decide the model, which `Options::set_json` reads back.
[[nodiscard]] std::string options_to_json(const Options& options);

}  // namespace driftline::options

#pragma once

#include <string>

#include "driftline/options.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::options {

// Throws `bad_option` with the field, its value and the rule.
void validate(const Options& options);

// Throws `bad_option` for an option of the other kind of model, or a unit that the times lack.
void refuse_unsuited(const Options& options, const table::Schema& schema);

// Returns the model of paths that the options ask for. An option that only a network has implies
// the jump ODE, and is refused beside another model.
[[nodiscard]] ModelType model_type(const Options& options);

// Returns a JSON object of the fields that decide the model, which `Options::set_json` reads back.
[[nodiscard]] std::string options_to_json(const Options& options);

}  // namespace driftline::options

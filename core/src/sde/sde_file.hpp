#pragma once

#include "sde/sde.hpp"
#include "storage/model_file.hpp"

namespace driftline::sde {

// Saves all of an SDE but its dimension, its count of covariates and its span, which the caller
// knows from the table.
void save_sde(const Sde& sde, storage::ModelFile& file);

// Throws `bad_model` if an entry is absent or damaged.
[[nodiscard]] Sde load_sde(const storage::ModelFile& file, int dimension, int covariates);

}  // namespace driftline::sde

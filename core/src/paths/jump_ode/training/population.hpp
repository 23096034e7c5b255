#pragma once

#include "paths/jump_ode/model/jump_ode.hpp"

namespace driftline::paths::jump_ode {

// With `windowed`, any value may be the first that the model sees of a path.
[[nodiscard]] Population summarise_population(const table::Dataset& data,
                                              const training::Scaling& scaling, bool windowed);

// Standardises the columns. Events are only divided, so that none is 0 and a usual one is 1.
[[nodiscard]] training::Scaling path_scaling(const table::Dataset& data);

}  // namespace driftline::paths::jump_ode

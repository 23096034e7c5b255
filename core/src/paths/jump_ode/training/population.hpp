#pragma once

#include "paths/jump_ode/model/jump_ode.hpp"

namespace driftline::paths::jump_ode {

// With `windowed`, any value may be the first that the model sees of a path.
[[nodiscard]] Population summarise_population(const table::Dataset& data,
                                              const training::Scaling& scaling, bool windowed);

// Standardises, but for events: none stays zero, and a usual one becomes 1.
[[nodiscard]] training::Scaling path_scaling(const table::Dataset& data);

}  // namespace driftline::paths::jump_ode

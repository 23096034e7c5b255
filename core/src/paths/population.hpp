#pragma once

#include "paths/jump_ode.hpp"

namespace driftline {

// With `windowed`, any value may be the first that the model sees of a path.
[[nodiscard]] Population survey_population(const Dataset& data, const Scaling& scaling,
                                           bool windowed);

// Standardises, but for events: none stays zero, and a usual one becomes 1.
[[nodiscard]] Scaling path_scaling(const Dataset& data);

}  // namespace driftline

#pragma once

#include <optional>
#include <vector>

#include "driftline/options.hpp"
#include "sde/sde.hpp"

namespace driftline::sde {

// Returns the highest degree, up to 3, that has no more than about 30 terms.
[[nodiscard]] int affordable_degree(int variables);

// The family that `drift`, `degree`, `width` or `depth` asks for, if any does. Throws `bad_option`
// if they contradict each other.
[[nodiscard]] std::optional<DriftFamily> asked_family(const Options& options);

// The shapes of drift that the options allow, the simplest first: steady, uncoupled, affine,
// polynomial, a network, and a network that also sees the time.
[[nodiscard]] std::vector<DriftShape> drift_shapes(const Options& options, int dimension,
                                                   int covariates);

}  // namespace driftline::sde

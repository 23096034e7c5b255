#pragma once

#include <span>

#include "base/random.hpp"

namespace driftline::base {

// Fills `out` with independent standard normal numbers, several times faster than calling
// `Random::normal` for each. The tails are not cut off.
void fill_normals(Random& random, std::span<float> out);

}  // namespace driftline::base

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "driftline/table.hpp"

// These are the two rivals of Ma et al. (2021). Both are generators that are trained against
// Wasserstein critics alone. docs/reproduce.md says how their names were read.
namespace driftline::experiments {

enum class Generator {
  nn,      // One network moves a point to any later time.
  legend,  // A point is encoded, follows a hidden SDE, and is emitted (Wang et al. 2018).
};

struct Rival {
  const char* label;
  Generator generator;
};
inline constexpr std::array<Rival, 2> k_rivals{
    {{"NN", Generator::nn}, {"LEGEND", Generator::legend}}};
inline constexpr int k_rival_iterations = 2000;

// Trains on `train`, and moves the points of `start`, which have one time, to each of `times`.
[[nodiscard]] std::vector<Table> generate(Generator generator, const Table& train,
                                          const Table& start, const std::vector<double>& times,
                                          std::uint64_t seed, int iterations);

}  // namespace driftline::experiments

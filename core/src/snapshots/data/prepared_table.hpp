#pragma once

#include "snapshots/data/normalisation.hpp"

namespace driftline::snapshots {

// This is what training works out about a table before it starts.
struct PreparedTable {
  // Throws if the table has one time only, or nothing that varies.
  PreparedTable(const table::Dataset& data, const Options& options);

  Normalisation normalisation;
  std::vector<bool> wild;  // Training leaves these rows out.
  // For each of the SDE's coordinates, the diffusion's power. It stands in for the warp where the
  // options ask for a formula, which must then be in the data's own variables.
  std::vector<float> noise_powers;
  std::vector<std::string> notes;
};

}  // namespace driftline::snapshots

#pragma once

#include "storage/model_file.hpp"

// All that Driftline knows of earlier file formats is here, and only the reader uses it.
namespace driftline::storage {

inline constexpr int k_latest_version = 3;

[[nodiscard]] inline bool checksum_covers_version(int version) { return version > 1; }

// Rewrites the contents of a file of this version as the newest format would hold the same model.
void upgrade(ModelFile& file, int version);

}  // namespace driftline::storage

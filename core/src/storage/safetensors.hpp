#pragma once

#include <string>
#include <string_view>

#include "storage/model_file.hpp"

namespace driftline::storage {

// Gives the bytes of a safetensors file, with the newest format version and a checksum added.
[[nodiscard]] std::string write_model_file(const ModelFile& file);

// Checks the version and the checksum, and upgrades the contents to the newest format.
[[nodiscard]] ModelFile read_model_file(std::string_view bytes);

}  // namespace driftline::storage

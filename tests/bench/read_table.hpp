#pragma once

#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

#include "driftline/driftline.hpp"

inline driftline::Table read_table(const std::string& path,
                                   const driftline::TableOptions& options = {}) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::string text(std::filesystem::file_size(path), 0);
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  return driftline::read_csv(text, options);
}

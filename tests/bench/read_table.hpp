#pragma once

#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>

#include "driftline/driftline.hpp"

inline driftline::Table read_table(const std::string& path,
                                   const driftline::TableOptions& options = {}) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return driftline::read_csv(text.str(), options);
}

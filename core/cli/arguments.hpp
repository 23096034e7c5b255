#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driftline/driftline.hpp"

namespace driftline::cli {

// This holds what was typed. Each command declares the part that it takes.
struct Arguments {
  std::string system;
  std::string experiment;
  std::string model;
  std::string data;
  std::string out = "-";
  std::string options_file;
  std::vector<std::string> settings;                      // KEY=VALUE
  std::map<std::string, std::vector<std::string>> flags;  // those that stand for an option

  std::optional<std::string> times;
  std::optional<Time> until;
  std::optional<int> count;
  std::optional<double> observe;
  std::vector<double> start;
  double checkpoint_seconds = 10;
  bool resume = false;
  bool full = false;
  bool json = false;
  bool rows = false;

  // The options file, then --set, then the flags, each over the one before.
  [[nodiscard]] Options options(TableOptions remembered = {}) const;

  [[nodiscard]] std::vector<std::string> inputs() const { return {model, data, options_file}; }
};

}  // namespace driftline::cli

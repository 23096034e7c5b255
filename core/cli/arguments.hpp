#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "driftline/driftline.hpp"

namespace driftline::cli {

// Each flag's name, with the text of each time that it was given.
using Flags = std::map<std::string, std::vector<std::string>>;

// This holds what was typed. Each command declares the part that it takes.
struct Arguments {
  std::string system;
  std::string experiment;
  std::string model;
  std::string data;
  std::string out = "-";
  std::string options_file;
  std::string label;
  std::optional<std::string> rows_file;
  std::vector<std::string> settings;  // KEY=VALUE
  std::vector<std::string> only;      // the parts of an experiment
  Flags flags;                        // those that stand for a field of `Options`
  Flags request_flags;                // those that stand for a field of the request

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
  bool noise = false;
  bool growth = false;

  // The options file, then --set, then the flags, each over the one before.
  [[nodiscard]] Options options(TableOptions remembered = {}) const;

  [[nodiscard]] ForecastOptions request(const Options& options) const;
  [[nodiscard]] CrossValidateOptions cross_validation() const;

  [[nodiscard]] std::vector<std::string> inputs() const { return {model, data, options_file}; }
};

}  // namespace driftline::cli

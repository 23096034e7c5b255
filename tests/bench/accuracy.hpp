// What the programs that measure accuracy on paths share.
#pragma once

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <numeric>

#include "read_table.hpp"

namespace accuracy {

using Figures = std::map<std::string, double>;

inline std::string data_folder;
inline int training_paths = 20000;

inline driftline::Table read(const std::string& name, const driftline::TableOptions& options = {}) {
  return read_table(data_folder + "/" + name, options);
}

template <class Table>
auto& cells(Table& table, const std::string& name) {
  return std::ranges::find(table.columns, name, &driftline::Column::name)->cells;
}

template <class Keep>
driftline::Table rows_where(const driftline::Table& table, Keep keep) {
  driftline::Table kept = table;
  for (driftline::Column& column : kept.columns) {
    std::size_t row = 0;
    std::erase_if(column.cells, [&](double) { return !keep(row++); });
  }
  return kept;
}

// Runs each case of `[CASE]... [seeds=3] [paths=20000] [data=FOLDER] [OPTION=VALUE]...`, and prints
// each figure's mean and range over the seeds.
inline int run_cases(const std::vector<std::string>& words,
                     const std::function<Figures(const std::string&, driftline::Options)>& run,
                     driftline::Options options = {.seed = 1}) try {
  std::vector<std::string> cases;
  int seeds = 3;
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
      cases.push_back(word);
    } else if (word.starts_with("data=")) {
      data_folder = word.substr(equals + 1);
    } else if (word.starts_with("paths=")) {
      training_paths = std::stoi(word.substr(equals + 1));
    } else if (word.starts_with("seeds=")) {
      seeds = std::stoi(word.substr(equals + 1));
    } else {
      options.set(word.substr(0, equals), word.substr(equals + 1));
    }
  }
  for (const std::string& name : cases) {
    std::map<std::string, std::vector<double>> results;
    driftline::Options seeded = options;
    for (int i = 0; i < seeds; ++i, ++seeded.seed) {
      for (const auto& [figure, value] : run(name, seeded)) results[figure].push_back(value);
    }
    for (const auto& [figure, values] : results) {
      std::printf("%-22s %-32s %10.4g  (%.4g to %.4g)\n", name.c_str(), figure.c_str(),
                  std::reduce(values.begin(), values.end()) / seeds, std::ranges::min(values),
                  std::ranges::max(values));
    }
    std::fflush(stdout);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

}  // namespace accuracy

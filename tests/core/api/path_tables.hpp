#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "base/random.hpp"
#include "driftline/driftline.hpp"

namespace driftline {

// A model that trains in a few milliseconds.
inline Options tiny(int steps = 30) {
  return {.threads = 1, .steps = steps, .width = 8, .depth = 1};
}

inline const std::vector<double>& cells(const Table& table, const std::string& name) {
  for (const Column& column : table.columns) {
    if (column.name == name) return column.cells;
  }
  throw std::out_of_range(name);
}

inline void add_row(Table& table, const std::vector<double>& row) {
  for (std::size_t i = 0; i < row.size(); ++i) table.columns[i].cells.push_back(row[i]);
}

template <class Keep>
Table rows_where(const Table& table, Keep keep) {
  Table kept = table;
  for (Column& column : kept.columns) {
    std::size_t row = 0;
    std::erase_if(column.cells, [&](double) { return !keep(row++); });
  }
  return kept;
}

// `paths` paths with `rows` rows each, at times 0, 1, 2 and so on, whose y is `value(path, time)`.
template <class Value>
Table paths_of(int paths, int rows, Value value) {
  Table table{{{"id"}, {"time"}, {"y"}}};
  for (int path = 0; path < paths; ++path) {
    for (int time = 0; time < rows; ++time) {
      add_row(table, {1. * path, 1. * time, value(path, time)});
    }
  }
  return table;
}

inline Options linear() { return {.threads = 1, .model = ModelType::linear}; }

// Patients with their own times: doses raise a level, which decays, and a marker follows it.
inline Table dosing(int patients, std::uint64_t seed) {
  Table table{{{"id"}, {"time"}, {"level"}, {"marker"}, {"weight"}, {"dose"}}};
  base::Random random(seed);
  for (int id = 0; id < patients; ++id) {
    const double weight = 1 + random.uniform();
    double level = random.uniform();
    double time = 0;
    for (int row = 0; row < 8; ++row) {
      const double dose = random.uniform() < 0.4 ? 2 * random.uniform() : NAN;
      const double marker = random.uniform() < 0.6 ? 3 * level + 0.1 * random.normal() : NAN;
      add_row(table, {1. * id, time, random.uniform() < 0.8 ? level : NAN, marker, weight, dose});
      const double gap = 0.5 + random.uniform();
      level = (level + (std::isnan(dose) ? 0 : dose / weight)) * std::exp(-0.3 * gap);
      time += gap;
    }
  }
  return table;
}

inline Options with_doses(Options options) {
  options.table.events = {"dose"};
  return options;
}

}  // namespace driftline

#pragma once

#include <algorithm>

#include "api/path_tables.hpp"

namespace driftline::snapshot_tests {

inline Table clouds(int count = 60, std::uint64_t seed = 1) {
  return simulate("vanderpol", {.count = count, .times = "0,0.05,0.2", .seed = seed});
}

inline Options brief(int steps = 10) {
  return {.table = {.kind = Kind::snapshots}, .threads = 1, .steps = steps, .batch = 32};
}

inline Options weak(Options options, WeakForm form = WeakForm::many_steps) {
  options.method = Method::weak_form;
  options.form = form;
  options.critic_steps = 1;
  options.step = 0.025;
  return options;
}

// The family with a mean path.
inline Options smooth(Options options) {
  options.width = 8;
  options.time_dependent = true;
  return options;
}

inline Table ahead(const Model& model, const Table& data, const Times& times) {
  return model.forecast(data, {.times = times}).table;
}

inline bool all_finite(const Table& table) {
  return std::ranges::all_of(table.columns, [](const Column& column) {
    return !column.cells.empty() &&
           std::ranges::all_of(column.cells, [](double cell) { return std::isfinite(cell); });
  });
}

inline Table head(const Table& table, std::size_t rows) {
  return rows_where(table, [&](std::size_t row) { return row < rows; });
}

}  // namespace driftline::snapshot_tests

#include "paths/linear/fitting/observations.hpp"

#include <algorithm>
#include <cmath>

namespace driftline::paths::linear {

void ObservedPath::add(std::size_t row, double time, double value,
                       std::span<const double> its_inputs) {
  rows.push_back(row);
  times.push_back(time);
  values.push_back(value);
  inputs.insert(inputs.end(), its_inputs.begin(), its_inputs.end());
}

ObservedPath ObservedPath::slice(std::size_t first, std::size_t end) const {
  const auto part = [&](const auto& all, std::size_t width) {
    return std::vector(all.data() + first * width, all.data() + end * width);
  };
  return {origin,          first == 0 ? start : times[first],          part(times, 1),
          part(values, 1), part(inputs, inputs.size() / times.size()), part(rows, 1)};
}

std::size_t count_values(const Observations& paths) {
  std::size_t count = 0;
  for (const ObservedPath& path : paths) count += path.times.size();
  return count;
}

ObservedPath observe_path(const table::Dataset& data, std::size_t column, std::size_t first,
                          std::size_t end, const Clock& clock, const InputLayout& layout) {
  ObservedPath path;
  path.origin = path.start = clock(data.times[first]);
  Inputs inputs(layout);
  for (std::size_t row = first; row < end; ++row) {
    const std::span<const double> cells = data.row(row);
    if (std::isnan(cells[column]) && layout.size() == 0) continue;
    const double time = clock(data.times[row]);
    inputs.add_row(time, cells.subspan(data.schema.coordinates.size()));
    if (std::isnan(cells[column])) continue;
    path.add(row, time, cells[column], inputs.at(time));
  }
  return path;
}

Observations latest_values(const Observations& paths, std::size_t most, std::size_t longest) {
  Observations chosen;
  std::size_t count = 0;
  for (const ObservedPath& path : paths) {
    if (count >= most) break;
    const std::size_t length = path.times.size();
    chosen.push_back(path.slice(length - std::min(length, longest), length));
    count += chosen.back().times.size();
  }
  return chosen;
}

}  // namespace driftline::paths::linear

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "paths/linear/structure/inputs.hpp"

namespace driftline::paths::linear {

// One channel's observations in a stretch of one path. Times are on the model's clock.
struct ObservedPath {
  double origin = 0;  // This is the time of the path's first record.
  double start = 0;   // This is where the stretch begins.
  std::vector<double> times;
  std::vector<double> values;
  std::vector<double> inputs;     // These are one observation's after another's.
  std::vector<std::size_t> rows;  // These are the observations' rows in the table.

  [[nodiscard]] std::span<const double> inputs_at(std::size_t i) const {
    const std::size_t width = inputs.size() / times.size();
    return std::span(inputs).subspan(i * width, width);
  }

  void add(std::size_t row, double time, double value, std::span<const double> its_inputs);

  // The observations from `first` up to `end`, as a stretch of their own.
  [[nodiscard]] ObservedPath slice(std::size_t first, std::size_t end) const;
};

using Observations = std::vector<ObservedPath>;

[[nodiscard]] std::size_t count_values(const Observations& paths);

// The observations of one column in these rows of a path, of which `first` is the path's first.
[[nodiscard]] ObservedPath observe_path(const table::Dataset& data, std::size_t column,
                                        std::size_t first, std::size_t end, const Clock& clock,
                                        const InputLayout& layout);

// At most about `most` values: the latest `longest` of each of the first paths.
[[nodiscard]] Observations latest_values(const Observations& paths, std::size_t most,
                                         std::size_t longest);

}  // namespace driftline::paths::linear

#pragma once

#include <vector>

#include "driftline/options.hpp"
#include "paths/data_stats.hpp"
#include "storage/model_file.hpp"

namespace driftline::paths {

// What every model of paths keeps of its training table, in the data's units. Each list has an
// entry for each coordinate.
struct Profile {
  [[nodiscard]] static Profile of(const table::Dataset& data, std::vector<Domain> domains,
                                  const DataStats& stats, double horizon);
  [[nodiscard]] static Profile load(const storage::ModelFile& file, std::size_t coordinates);
  void save(storage::ModelFile& file) const;

  std::vector<Domain> domains;
  std::vector<double> mean;
  std::vector<double> lower;  // These two bound the central 90% of the values.
  std::vector<double> upper;
  std::vector<double> deviation;   // It is 0 for a column that was constant.
  std::vector<double> resolution;  // Forecasts are rounded to about a hundred-millionth of this.
  double spacing = 1;              // This is the usual time between a path's rows.
  double horizon = 1;
};

}  // namespace driftline::paths

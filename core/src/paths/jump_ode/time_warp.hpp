#pragma once

#include <optional>
#include <vector>

#include "paths/data_stats.hpp"
#include "storage/model_file.hpp"

namespace driftline::paths::jump_ode {

// A piecewise linear change of time that shortens the stretches in which all paths have long gaps.
// The solver steps evenly in the warped time, so its steps follow the local gaps, and one late
// visit does not blur the early ones. Where gaps are alike throughout, it changes nothing.
class TimeWarp {
 public:
  [[nodiscard]] static TimeWarp of(const table::Dataset& data, const DataStats& stats);
  [[nodiscard]] static TimeWarp load(const storage::ModelFile& file);
  void save(storage::ModelFile& file) const;

  [[nodiscard]] bool empty() const { return knots_.empty(); }

  // Returns the warped time, in a path whose first record is at `first`.
  [[nodiscard]] double operator()(double time, double first) const;

  [[nodiscard]] table::Dataset warped(table::Dataset data) const;

 private:
  std::vector<double> start_;  // This is the start that the paths share, or empty if there is none.
  std::vector<double> knots_;  // These two are times since the start, before and after warping.
  std::vector<double> warped_;
};

}  // namespace driftline::paths::jump_ode

#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "sde/sde.hpp"
#include "table/dataset/dataset.hpp"
#include "training/scaling.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// The points of one time, sorted, so that nothing depends on the order of a table's rows.
[[nodiscard]] transport::Sample snapshot(const table::Dataset& data, std::size_t group);
[[nodiscard]] std::vector<double> snapshot_times(const table::Dataset& data);

// A gap between these times that is longer than this dwarfs the others, as a last sample taken
// weeks later does.
[[nodiscard]] double huge_gap(const std::vector<double>& times);

// Between the data's units and the model's. A coordinate that is constant in training is no part
// of the SDE, and forecasts leave it as they find it.
struct Normalisation {
  // Throws if the table has one time only, or nothing that varies.
  [[nodiscard]] static Normalisation of(const table::Dataset& data);

  [[nodiscard]] int dimension() const { return static_cast<int>(moving.size()); }
  [[nodiscard]] double time_unit() const { return (span_end - first_time) / sde::k_span; }
  [[nodiscard]] double scale_time(double time) const { return (time - first_time) / time_unit(); }

  void scale(std::span<const double> point, float* scaled) const;

  // What a sigma of 1 in the SDE's coordinate k is in the data's units.
  [[nodiscard]] double sigma_unit(int k) const;

  training::Scaling scaling;
  std::vector<std::size_t> moving;  // the table's coordinate for each of the SDE's
  double first_time = 0;
  double last_time = 0;
  // The last time, had huge gaps been no longer than `huge_gap`. The short gaps show how fast the
  // population moves, and training finds rates only if they are not far above 1.
  double span_end = 0;
};

}  // namespace driftline::snapshots

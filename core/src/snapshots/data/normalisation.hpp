#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "sde/formula.hpp"
#include "snapshots/data/column_scale.hpp"
#include "training/fences.hpp"
#include "training/scaling.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// Converts between the data's units and the model's. A coordinate is first warped by its column's
// scale, and then standardised. One that is constant in training is no part of the SDE, and
// forecasts leave it as they find it.
struct Normalisation {
  [[nodiscard]] static Normalisation load(const storage::ModelFile& file,
                                          const table::Schema& schema);
  void save(storage::ModelFile& file) const;

  [[nodiscard]] int dimension() const { return static_cast<int>(moving.size()); }
  [[nodiscard]] std::size_t coordinates() const { return scales.size(); }
  [[nodiscard]] int covariates() const {
    return static_cast<int>(scaling.scale.size() - coordinates());
  }
  [[nodiscard]] double time_unit() const { return (span_end - first_time) / sde::k_span; }
  [[nodiscard]] double scale_time(double time) const { return (time - first_time) / time_unit(); }

  // Writes the SDE's coordinates of a point, and its covariates. With a generator, whole numbers
  // are dequantised.
  void scale(std::span<const double> point, float* scaled, float* scaled_covariates,
             base::Random* random = nullptr) const;

  // Returns the SDE's coordinate k in the data's units, before it is kept to its domain.
  [[nodiscard]] double unscale(int k, double scaled) const {
    return scales[moving[k]].undo(scaling.undo(moving[k], scaled));
  }

  // Returns what a constant noise of 1 in the SDE's coordinate k is in the warped column's units.
  [[nodiscard]] double sigma_unit(int k) const;

  // Names the SDE's variables, for its formula.
  [[nodiscard]] std::vector<sde::Variable> variables(const table::Schema& schema) const;

  // A cell is wild if it lies outside the fences of the training table and of its own snapshot,
  // as a slip of the decimal point does. Returns the indices of the points that have one, and
  // names the cells in `notes`.
  [[nodiscard]] std::vector<std::size_t> find_wild(const transport::Sample& snapshot,
                                                   const table::Schema& schema,
                                                   std::vector<std::string>& notes) const;

  training::Scaling scaling;        // It covers the warped coordinates, then the covariates.
  std::vector<std::size_t> moving;  // This is the table's coordinate for each of the SDE's.
  double first_time = 0;
  double last_time = 0;
  // This would be the last time, had no gap been longer than `huge_gap`. The short gaps show how
  // fast the population moves, and training finds rates only if they are not far above 1.
  double span_end = 0;
  std::vector<ColumnScale> scales;       // There is one for each coordinate of the table.
  std::vector<training::Fences> fences;  // These are in the warped units.
};

}  // namespace driftline::snapshots

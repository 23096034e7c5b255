#pragma once

#include <cstdint>
#include <vector>

#include "snapshots/data/prepared_table.hpp"
#include "snapshots/data/series.hpp"

namespace driftline::snapshots {

// These are all the training snapshots in the model's units, as one series for each condition.
class TrainingPoints {
 public:
  // Holds out that share of each snapshot but the first. Throws if no condition has two times.
  TrainingPoints(const table::Dataset& data, const PreparedTable& prepared, double holdout,
                 std::uint64_t seed);

  [[nodiscard]] int dimension() const { return series.front().dimension(); }
  [[nodiscard]] int covariates() const { return series.front().width() - dimension(); }

  // These describe the times of all conditions together.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }
  [[nodiscard]] int gaps() const { return static_cast<int>(times_.size()) - 1; }
  [[nodiscard]] double span() const { return times_.back(); }

  // Both return the longest time that a run takes. The second counts huge gaps as cut down, if the
  // normalisation cuts them.
  [[nodiscard]] double longest_run() const;
  [[nodiscard]] double usual_run() const;

  void release_held_out(bool released);

  // Returns the path that the members follow on average, over the points that training may draw.
  // Growth moves a population's mean without moving a member, so it does not count.
  [[nodiscard]] sde::MeanPath mean_path() const;

  std::vector<Series> series;
  std::vector<double> deviation;  // This is each coordinate's standard deviation within a snapshot.
  std::vector<float> lowest, highest;  // These bound each coordinate, and then each covariate.

 private:
  void measure();
  [[nodiscard]] double longest_run(double cap) const;

  std::vector<double> times_;
};

}  // namespace driftline::snapshots

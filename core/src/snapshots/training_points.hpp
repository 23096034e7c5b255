#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/random.hpp"
#include "snapshots/normalisation.hpp"

namespace driftline::snapshots {

// The training snapshots in the model's units, each shuffled once, with its held-out points last.
class TrainingPoints {
 public:
  TrainingPoints(const table::Dataset& data, const Normalisation& normalisation, double holdout,
                 std::uint64_t seed);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] int snapshots() const { return static_cast<int>(times_.size()); }
  [[nodiscard]] double time(int snapshot) const { return times_[snapshot]; }
  [[nodiscard]] double span() const { return times_.back(); }

  // Neighbours among many snapshots differ by little but their sampling noise, and a drift that
  // merely forgets its start would fit them best. So runs may cross up to this many gaps.
  [[nodiscard]] int max_lag() const { return snapshots() > 9 ? (snapshots() - 1) / 3 : 1; }

  // The longest time that so many gaps take: as they are, and with huge gaps cut down if the
  // frame cuts them.
  [[nodiscard]] double longest_run() const { return longest_run(INFINITY); }
  [[nodiscard]] double usual_run() const {
    return span() > sde::k_span ? longest_run(huge_gap(times_)) : longest_run();
  }

  // Whether training may draw the held-out points too.
  void release_held_out(bool released) { released_ = released; }

  // How many points training may draw.
  [[nodiscard]] std::size_t size(int snapshot) const;

  // Random points of those, as offsets from `origin`. None repeats until all have been drawn.
  void draw(int snapshot, int count, const sde::MeanPath& origin, base::Random& random,
            nn::Rows out) const;

  [[nodiscard]] transport::Sample held_out(int snapshot) const;

  // The first points of a snapshot, up to `count`.
  [[nodiscard]] transport::Sample head(int snapshot, std::size_t count) const;

  // Of the points that training may draw.
  [[nodiscard]] sde::MeanPath mean_path() const;

  // Of each coordinate: the standard deviation within a snapshot, and the range over all of them.
  std::vector<double> deviation;
  std::vector<float> lowest, highest;

 private:
  [[nodiscard]] double longest_run(double cap) const;

  int dimension_;
  std::vector<double> times_;
  std::vector<std::vector<float>> points_;
  std::vector<std::size_t> held_;
  bool released_ = false;
};

}  // namespace driftline::snapshots

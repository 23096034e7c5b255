#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "base/random.hpp"
#include "nn/rows.hpp"
#include "sde/mean_path.hpp"
#include "transport/sample.hpp"

namespace driftline::snapshots {

// A snapshot is the start of one run and the end of another. Where the population grows, its
// points are weighted differently in the two roles, so that both ends of a run hold the same mass.
enum class Role { start, end };

// A series is the training snapshots of one condition, in the model's units.
class Series {
 public:
  struct Snapshot {
    double time = 0;
    std::vector<std::size_t> rows;  // These are shuffled rows of the table, the held-out ones last.
    std::vector<float> values;      // Each point has its coordinates, then its covariates.
    std::size_t held = 0;
    // For each role, each point's weight as a share of the largest. Empty means equal weights.
    std::array<std::vector<float>, 2> weights;
  };

  Series(int dimension, int covariates, std::vector<Snapshot> snapshots);

  [[nodiscard]] int dimension() const { return dimension_; }
  [[nodiscard]] int width() const { return width_; }
  [[nodiscard]] int snapshots() const { return static_cast<int>(snapshots_.size()); }
  [[nodiscard]] double time(int snapshot) const { return snapshots_[snapshot].time; }
  [[nodiscard]] const std::vector<std::size_t>& rows(int snapshot) const {
    return snapshots_[snapshot].rows;
  }
  [[nodiscard]] const float* point(int snapshot, std::size_t index) const {
    return &snapshots_[snapshot].values[index * width_];
  }
  [[nodiscard]] float weight(int snapshot, Role role, std::size_t index) const;

  // Sets each point's weight in one role, from its logarithm.
  void weigh(int snapshot, Role role, const std::vector<double>& log_weights);
  [[nodiscard]] bool weighted() const { return weighted_; }

  // Neighbours among many snapshots differ by little but their sampling noise, and a drift that
  // merely forgets its start would fit them best. So runs may cross up to this many gaps. Weights
  // hold for one gap only.
  [[nodiscard]] int max_lag() const {
    return snapshots() > 9 && !weighted_ ? (snapshots() - 1) / 3 : 1;
  }

  // Returns the longest time that so many gaps take, if no gap counts for more than `cap`.
  [[nodiscard]] double longest_run(double cap) const;

  // Sets whether training may draw the held-out points too.
  void release_held_out(bool released) { released_ = released; }

  // Returns how many points training may draw. They come first.
  [[nodiscard]] std::size_t size(int snapshot) const {
    return rows(snapshot).size() - (released_ ? 0 : held(snapshot));
  }
  [[nodiscard]] std::size_t held(int snapshot) const { return snapshots_[snapshot].held; }

  // Draws random points of those by their weights, as offsets from `origin`, and their covariates
  // if there is room for them. With equal weights, none repeats until all have been drawn.
  void draw(int snapshot, Role role, int count, const sde::MeanPath& origin, base::Random& random,
            nn::Rows out, nn::Rows covariates = {}) const;

  // Returns the coordinates of `count` points, from point `first` on.
  [[nodiscard]] transport::Sample sample(int snapshot, std::size_t first, std::size_t count) const;

  // Returns the weighted mean of the points that training may draw.
  [[nodiscard]] std::vector<double> mean(int snapshot, Role role) const;

 private:
  int dimension_;
  int width_;
  std::vector<Snapshot> snapshots_;
  bool weighted_ = false;
  bool released_ = false;
};

}  // namespace driftline::snapshots

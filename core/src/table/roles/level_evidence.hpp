#pragma once

#include <span>
#include <vector>

#include "table/roles/fields.hpp"

namespace driftline::table {

// This measures how the levels of one field, such as an arm or a cell type, are spread over the
// times of a table of snapshots and over its coordinates.
class LevelEvidence {
 public:
  LevelEvidence(const Field& field, std::span<const Field* const> coordinates, const Dataset& data);

  // Says whether the levels only name stretches of time, one after another.
  [[nodiscard]] bool names_times() const;

  // These say whether some snapshot has several levels, and whether some level has several times.
  [[nodiscard]] bool share_a_time() const;
  [[nodiscard]] bool recur() const;

  // Returns the largest total variation between the levels' shares at the first and a later time.
  [[nodiscard]] double shift_in_shares() const;

  // Says whether the levels differ in some coordinate's position or spread at some time.
  [[nodiscard]] bool differ() const;

  // Says whether the first snapshot has every level, and they do not differ there.
  [[nodiscard]] bool start_alike() const;

  // Says whether a point nearly always has the level of its nearest neighbour one snapshot before.
  [[nodiscard]] bool follow_position() const;

 private:
  // This is an evenly spaced choice of the whole points of one time.
  struct Snapshot {
    std::vector<Index> levels;
    std::vector<double> values;
    std::vector<double> counts;  // These count each level among all the points of the time.
  };

  [[nodiscard]] bool differ(const Snapshot& snapshot) const;

  std::size_t levels_ = 0;
  std::size_t width_;
  std::vector<Snapshot> snapshots_;
};

}  // namespace driftline::table

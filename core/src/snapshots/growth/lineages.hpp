#pragma once

#include <vector>

#include "transport/islands.hpp"

namespace driftline::snapshots {

// This is a snapshot with its islands.
struct Clustered {
  explicit Clustered(transport::Sample sample);

  transport::Sample points;
  transport::Islands islands;
};

// Links the islands of two snapshots into lineages, between which no member passes. This is
// unbalanced transport in the limit where crossing an empty gap costs more than any growth.
struct Lineages {
  Lineages(const Clustered& from, const Clustered& to);

  // Returns the logarithm of the factor by which a lineage's share changes.
  [[nodiscard]] double log_growth(int lineage) const;

  // Returns the G statistic of the hypothesis that no share changes. Under that hypothesis it is
  // chi-squared, with one degree of freedom fewer than there are lineages.
  [[nodiscard]] double g_statistic() const;

  int count = 1;
  std::vector<int> before, after;  // These give the lineage of each point of the two snapshots.

  // These describe each lineage in the two snapshots.
  std::vector<double> sizes_before, sizes_after;
  transport::Sample centres_before, centres_after;
};

}  // namespace driftline::snapshots

#pragma once

#include <vector>

#include "snapshots/snapshot_model.hpp"
#include "training/forecaster.hpp"

namespace driftline::snapshots {

// This has a label for each row of a table, such as its cell type.
struct Labels {
  std::vector<int> of_row;  // Each is below `count`, or negative where the row has no label.
  int count = 0;
};

// Returns each row's chance of each label at `time`, as a point with one value for each label.
//  - For a row seen before `time`, it is the share of the member's descendants that have the label.
//  - For a row seen after it, it is the chance that the member descends from one with the label.
//  - A labelled row seen at `time` has its own label.
// What a label looks like at `time` is taken from the nearest snapshot that has labels. Rows after
// `query.until` are hidden, and get NaN. Throws if no row is labelled, or if `time` comes before
// the first snapshot.
[[nodiscard]] transport::Sample fates(const SnapshotModel& model, const training::Query& query,
                                      const Labels& labels, double time);

}  // namespace driftline::snapshots

#pragma once

#include <vector>

#include "table/columns.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

// A placement says where the rows of a table go in a dataset. A point is a row of the dataset: a
// subject at a time.
struct Placement {
  std::vector<Index> rows;      // These are the table's rows, in the order of their points.
  std::vector<Index> point_of;  // Each row of the table has this point.
  std::vector<Index> group_of;  // Each point has this group.
  std::vector<Index> undated;   // These rows have no time, and lie at their subject's first point.
};

// Both place the rows that have a time, and fill in the dataset's ids, starts and times.

// `id` is null for one path. With `enrolments`, each subject may have a row with no time.
[[nodiscard]] Placement place_paths(const std::vector<double>& times, const Column* id,
                                    bool enrolments, Dataset& data);

// Refuses ids that differ only in letter case or Unicode form, which may be one subject typed
// twice. Ids that were `given` by name pass if their paths share a time, as those of one subject
// would not.
void refuse_look_alike_ids(const Dataset& data, bool given);

// Rows that share a time and a `label` are one point. If it is null, each row is a point.
[[nodiscard]] Placement place_snapshots(const std::vector<double>& times, const Column* label,
                                        Dataset& data);

}  // namespace driftline::table

#pragma once

#include <cstddef>
#include <vector>

#include "driftline/options.hpp"
#include "paths/data_stats.hpp"
#include "paths/path_model.hpp"

namespace driftline::paths {

// A split of a table. Each path's rows before its entry here train, and the rest are held out.
struct Fold {
  [[nodiscard]] static Fold training_on_all(const table::Dataset& data);

  [[nodiscard]] std::size_t held_out_rows(const table::Dataset& data) const;

  std::vector<std::size_t> training_ends;
};

// How far ahead models learn and are validated, in the data's units.
[[nodiscard]] double choose_horizon(const DataStats& stats, const Options& options,
                                    const TimeForm& form);

// Whether to validate on the ends of paths, since there are too few long ones to leave any out.
[[nodiscard]] bool splits_in_time(const DataStats& stats);

// Splits that suit the table. Subjects are left out whole, and series lose their last stretch. The
// smaller the table, the more folds it gets, up to `most`; no two hold out the same rows.
[[nodiscard]] std::vector<Fold> choose_folds(const table::Dataset& data, const DataStats& stats,
                                             const Options& options, int most);

// Forecasts of a fold's held-out rows, from several cut-off times in each path and up to `horizon`
// ahead. Their times point into `data.times`. If nothing is held out, they cover the training rows.
[[nodiscard]] std::vector<PathQuery> held_out_queries(const table::Dataset& data, const Fold& fold,
                                                      double horizon);

}  // namespace driftline::paths

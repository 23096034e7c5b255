#pragma once

#include <functional>
#include <string>
#include <vector>

#include "paths/forecast/profile.hpp"
#include "paths/path_model.hpp"
#include "table/dataset/results.hpp"
#include "training/forecaster.hpp"

// From what a user asks for to queries, and to the layout of the table that answers them.
namespace driftline::paths {

// A batch of predictions holds about this many numbers, which bounds the memory of a request.
inline constexpr std::size_t k_batch_numbers = 400'000;

// The times wanted of each path. Paths that want the same ones share them.
class AskedTimes {
 public:
  // The same times for every path.
  AskedTimes(const table::Dataset& data, const std::vector<double>& times);

  // `key_of(path)` gives a key, such as the path's last time, and `times_for(key)` the times.
  AskedTimes(const table::Dataset& data, const std::function<double(std::size_t)>& key_of,
             const std::function<std::vector<double>(double)>& times_for);

  [[nodiscard]] const table::SortedTimes& of(std::size_t path) const {
    return lists_[list_of_path_[path]];
  }

  // A path's rows in the result start here, times the number of repeats.
  [[nodiscard]] std::size_t first_row(std::size_t path) const { return first_rows_[path]; }

  // The id, the time and these empty columns, with each path's times `repeats` times over. Throws
  // `limit` if that is too large.
  [[nodiscard]] Table blank_table(const table::Dataset& data, const std::vector<std::string>& names,
                                  std::size_t repeats = 1) const;

 private:
  std::vector<table::SortedTimes> lists_;
  std::vector<std::size_t> list_of_path_;
  std::vector<std::size_t> first_rows_;
};

// The times that a request names, or its leads from each path's last visible measurement, or else
// each path's own future at the table's usual spacing.
[[nodiscard]] AskedTimes future_times(const training::Query& query,
                                      const std::vector<double>& times, const Profile& profile);

// The first of a path's rows that `until` hides.
[[nodiscard]] std::size_t inputs_end(const training::Query& query, std::size_t path,
                                     double spacing);

// The last row before `end` in which a path has a measurement.
[[nodiscard]] std::optional<std::size_t> last_measured(const table::Dataset& data, std::size_t path,
                                                       std::size_t end);

// The band and the quantiles that were asked for.
struct AskedQuantiles {
  AskedQuantiles(const table::Schema& schema, double level, const std::vector<double>& quantiles);

  std::vector<double> scores;      // These are the band's two, and then the quantiles'.
  std::vector<std::string> names;  // These are the columns of a row of predictions, in order.
};

// Copies a row of predictions to the last columns of a table.
void write_row(const Predictions& predictions, std::size_t row, Table& table,
               std::size_t table_row);

// Hands `use` the queries a batch at a time, numbering their rows from 0 in each. A batch has at
// most about `most_rows` times, which bounds the memory of its predictions.
void in_batches(std::span<PathQuery> queries, std::size_t most_rows,
                const std::function<void(std::span<const PathQuery>, std::size_t rows)>& use);

}  // namespace driftline::paths

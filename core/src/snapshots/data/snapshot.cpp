#include "snapshots/data/snapshot.hpp"

#include <algorithm>
#include <numeric>

#include "base/errors.hpp"
#include "base/quantile.hpp"
#include "base/times.hpp"

namespace driftline::snapshots {

std::vector<std::size_t> snapshot_rows(const table::Dataset& data, std::size_t group) {
  std::vector<std::size_t> rows(data.starts[group + 1] - data.starts[group]);
  std::iota(rows.begin(), rows.end(), data.starts[group]);
  std::ranges::stable_sort(rows, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(data.row(a), data.row(b));
  });
  return rows;
}

transport::Sample snapshot(const table::Dataset& data, std::size_t group) {
  transport::Sample sample{data.schema.width(), {}};
  for (const std::size_t row : snapshot_rows(data, group)) sample.add(data.row(row));
  return sample;
}

std::vector<double> snapshot_times(const table::Dataset& data) {
  std::vector<double> times(data.groups());
  for (std::size_t group = 0; group < times.size(); ++group) {
    times[group] = data.times[data.starts[group]];
  }
  return times;
}

std::size_t latest_snapshot(const table::Dataset& data, double time, std::optional<double> until) {
  const double limit = std::min(time, until.value_or(time));
  const auto later = std::ranges::partition_point(
      data.times, [&](double seen) { return not_after(data, seen, limit); });
  const auto row = static_cast<std::size_t>(later - data.times.begin());
  if (row == 0) {
    base::refuse_option(
        "a time, or `until`, comes before the first snapshot; a population can only be moved "
        "forward");
  }
  return std::ranges::lower_bound(data.starts, row) - data.starts.begin() - 1;
}

bool not_after(const table::Dataset& data, double time, double limit) {
  const double span = data.times.back() - data.times.front();
  return base::not_after(time, limit, span / static_cast<double>(data.groups()));
}

double huge_gap(const std::vector<double>& times) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < times.size(); ++i) gaps.push_back(times[i] - times[i - 1]);
  // The solver's step cannot resolve a gap much shorter than a four-hundredth of the longest.
  return std::max(10 * base::quantile(gaps, 0.49), std::ranges::max(gaps) / 40);
}

}  // namespace driftline::snapshots

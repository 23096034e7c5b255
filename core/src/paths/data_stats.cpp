#include "paths/data_stats.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/quantile.hpp"
#include "base/wording.hpp"

namespace driftline::paths {
namespace {

// A record of this many rows, such as four years of months, says more of itself than others do.
constexpr std::size_t k_long_record = 48;
constexpr double k_regular_gaps = 1.2;  // Calendar months differ by less than this ratio.

double mean_between(const std::vector<double>& values, double least, double most) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (value < least || value > most) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

std::size_t count_present(std::span<const double> values) {
  return std::count_if(values.begin(), values.end(), [](double x) { return !std::isnan(x); });
}

// Subjects who go through one course set out from a common state. So the first values are compared
// with all values, by the width of their middle half.
bool starts_scattered(const table::Dataset& data, std::size_t coordinate) {
  std::vector<double> firsts, all;
  const std::size_t stride = 1 + data.times.size() / 10'000 * 2;
  const auto keep = [&](std::vector<double>& values, std::size_t row) {
    if (!std::isnan(data.row(row)[coordinate])) values.push_back(data.row(row)[coordinate]);
  };
  for (std::size_t path = 0; path < data.groups(); ++path) keep(firsts, data.starts[path]);
  for (std::size_t row = 0; row < data.times.size(); row += stride) keep(all, row);
  const auto width = [](std::vector<double>& values) {
    return values.empty() ? 0 : base::quantile(values, 0.75) - base::quantile(values, 0.25);
  };
  return 2 * width(firsts) >= width(all);
}

bool are_ongoing(const table::Dataset& data, const DataStats& stats) {
  if (stats.masked || stats.usual_rows < k_long_record ||
      stats.usual_gap > k_regular_gaps * stats.fine_gap) {
    return false;
  }
  if (data.schema.time_form.has_dates() && stats.shared_start) return true;
  for (std::size_t c = 0; c < data.schema.coordinates.size(); ++c) {
    if (!starts_scattered(data, c)) return false;
  }
  return true;
}

}  // namespace

DataStats summarise_paths(const table::Dataset& data) {
  const std::size_t d = data.schema.coordinates.size();
  DataStats stats{.rows = data.times.size()};
  std::vector<double> gaps;
  std::vector<double> firsts;
  std::vector<double> spans;
  std::vector<std::size_t> lengths;
  std::size_t blank_starts = 0;
  bool learnable = false;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const std::size_t first = data.starts[path];
    const std::size_t end = data.starts[path + 1];
    for (std::size_t row = first; row < end; ++row) {
      const std::size_t present = count_present(data.row(row).first(d));
      stats.values += present;
      stats.masked |= present > 0 && present < d;
      learnable |= present > 0 && row > first;
      if (row > first) gaps.push_back(data.times[row] - data.times[row - 1]);
      if (row == first && present == 0 && count_present(data.row(row)) > 0) ++blank_starts;
    }
    if (end - first < 2) continue;
    firsts.push_back(data.times[first]);
    spans.push_back(data.times[end - 1] - data.times[first]);
    lengths.push_back(end - first);
  }
  if (!learnable) {
    base::refuse_table("no path is measured at two times, so there is no movement to learn from");
  }
  stats.paths = spans.size();
  stats.blank_starts = !data.schema.events.empty() || blank_starts * 20 > data.groups();
  stats.masked |= stats.blank_starts;

  std::sort(lengths.begin(), lengths.end());
  std::size_t counted = 0;
  for (const std::size_t length : lengths) {
    stats.usual_rows = length;
    counted += length;
    if (2 * counted >= gaps.size() + stats.paths) break;
  }

  // Averaging the gaps that are alike undoes the rounding of large times.
  const double fine = base::quantile(gaps, 0.02);
  stats.fine_gap = mean_between(gaps, fine * 0.999, fine * 1.001);
  const double median = base::quantile(gaps, 0.5);
  stats.median_gap = mean_between(gaps, median * 0.999, median * 1.001);
  stats.usual_gap = mean_between(gaps, 0, base::quantile(gaps, 0.9) * 1.001);
  stats.span = std::min(base::quantile(spans, 1), 2 * base::quantile(spans, 0.9));

  stats.start = base::quantile(firsts, 0.1);
  stats.shared_start = base::quantile(firsts, 0.6) - stats.start <= 0.02 * stats.span;
  if (!std::isfinite(stats.span) || stats.fine_gap < 1e-290) {
    base::refuse_table("the times are too far apart or too close to compute with");
  }
  stats.ongoing = are_ongoing(data, stats);
  return stats;
}

}  // namespace driftline::paths

#include "snapshots/normalisation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/messages.hpp"
#include "base/quantile.hpp"

namespace driftline::snapshots {
namespace {

// The mean and the standard deviation of each scaled coordinate of a snapshot.
std::vector<double> moments(const table::Dataset& data, const training::Scaling& scaling,
                            std::size_t group) {
  const auto count = static_cast<double>(data.starts[group + 1] - data.starts[group]);
  std::vector<double> all;
  for (std::size_t c = 0; c < data.schema.coordinates.size(); ++c) {
    double mean = 0, square = 0;
    for (std::size_t row = data.starts[group]; row < data.starts[group + 1]; ++row) {
      const double value = scaling.apply(c, data.row(row)[c]);
      mean += value / count;
      square += value * value / count;
    }
    all.insert(all.end(), {mean, std::sqrt(std::max(0.0, square - mean * mean))});
  }
  return all;
}

// By how much the gaps exceed a huge one, in all. But short gaps in which little happens, as
// between replicates, must not set the pace: then it is the long ones that show the motion.
double time_to_cut(const table::Dataset& data, const training::Scaling& scaling) {
  const auto change = [&](std::size_t from, std::size_t to) {
    const std::vector<double> a = moments(data, scaling, from), b = moments(data, scaling, to);
    double squares = 0;
    for (std::size_t i = 0; i < a.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
    return std::sqrt(squares);
  };
  const std::vector<double> times = snapshot_times(data);
  const double huge = huge_gap(times);
  double cut = 0, in_short_gaps = 0, in_huge_gaps = 0;
  std::size_t first = 0;  // since the last huge gap
  for (std::size_t i = 1; i < times.size(); ++i) {
    if (times[i] - times[i - 1] <= huge) continue;
    cut += times[i] - times[i - 1] - huge;
    in_short_gaps += change(first, i - 1);
    in_huge_gaps += change(i - 1, i);
    first = i;
  }
  if (cut == 0) return 0;
  return 3 * (in_short_gaps + change(first, times.size() - 1)) > in_huge_gaps ? cut : 0;
}

}  // namespace

transport::Sample snapshot(const table::Dataset& data, std::size_t group) {
  std::vector<std::size_t> rows(data.starts[group + 1] - data.starts[group]);
  std::iota(rows.begin(), rows.end(), data.starts[group]);
  std::ranges::sort(rows, [&](std::size_t a, std::size_t b) {
    return std::ranges::lexicographical_compare(data.row(a), data.row(b));
  });
  transport::Sample sample{data.schema.coordinates.size(), {}};
  sample.values.reserve(rows.size() * sample.dimension);
  for (const std::size_t row : rows) {
    const auto point = data.row(row).first(sample.dimension);
    sample.values.insert(sample.values.end(), point.begin(), point.end());
  }
  return sample;
}

std::vector<double> snapshot_times(const table::Dataset& data) {
  std::vector<double> times(data.groups());
  for (std::size_t group = 0; group < times.size(); ++group) {
    times[group] = data.times[data.starts[group]];
  }
  return times;
}

double huge_gap(const std::vector<double>& times) {
  std::vector<double> gaps;
  for (std::size_t i = 1; i < times.size(); ++i) gaps.push_back(times[i] - times[i - 1]);
  // The solver's step cannot resolve a gap much shorter than a four-hundredth of the longest.
  return std::max(10 * base::quantile(gaps, 0.49), std::ranges::max(gaps) / 40);
}

Normalisation Normalisation::of(const table::Dataset& data) {
  if (data.groups() < 2) {
    base::refuse_table(
        "the table is a single snapshot; learning how a population moves takes snapshots "
        "at two times or more");
  }
  Normalisation normalisation{training::Scaling::standardising(data),
                              {},
                              data.times.front(),
                              data.times.back(),
                              data.times.back()};
  normalisation.span_end -= time_to_cut(data, normalisation.scaling);
  if (!std::isnormal(normalisation.time_unit())) {
    base::refuse_table("the times span too much or too little to compute with");
  }
  for (std::size_t c = 0; c < data.schema.coordinates.size(); ++c) {
    std::size_t row = 1;
    while (row < data.times.size() && data.row(row)[c] == data.row(0)[c]) ++row;
    if (row < data.times.size()) normalisation.moving.push_back(c);
  }
  if (normalisation.moving.empty()) {
    base::refuse_table("every coordinate is constant, so there is nothing to learn");
  }
  return normalisation;
}

void Normalisation::scale(std::span<const double> point, float* scaled) const {
  for (const std::size_t c : moving) *scaled++ = scaling.apply(c, point[c]);
}

double Normalisation::sigma_unit(int k) const {
  return scaling.scale[moving[k]] / std::sqrt(time_unit());
}

}  // namespace driftline::snapshots

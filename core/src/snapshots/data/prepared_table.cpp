#include "snapshots/data/prepared_table.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "sde/families.hpp"
#include "snapshots/data/snapshot.hpp"
#include "training/domain.hpp"

namespace driftline::snapshots {
namespace {

std::vector<std::size_t> moving_coordinates(const table::Dataset& data) {
  std::vector<std::size_t> moving;
  for (std::size_t c = 0; c < data.schema.coordinates.size(); ++c) {
    std::size_t row = 1;
    while (row < data.times.size() && data.row(row)[c] == data.row(0)[c]) ++row;
    if (row < data.times.size()) moving.push_back(c);
  }
  if (moving.empty()) {
    base::refuse_table("every coordinate is constant, so there is nothing to learn");
  }
  return moving;
}

// Returns the mean and the standard deviation of each scaled coordinate of a snapshot.
std::vector<double> moments(const table::Dataset& data, const Normalisation& normalisation,
                            std::size_t group) {
  std::vector<double> all;
  for (const std::size_t c : normalisation.moving) {
    double count = 0, sum = 0, squares = 0;
    for (std::size_t row = data.starts[group]; row < data.starts[group + 1]; ++row) {
      if (normalisation.fences[c].excludes(data.row(row)[c])) continue;
      const double value = normalisation.scaling.apply(c, data.row(row)[c]);
      ++count;
      sum += value;
      squares += value * value;
    }
    count = std::max(count, 1.0);
    const double mean = sum / count;
    all.insert(all.end(), {mean, std::sqrt(std::max(0.0, squares / count - mean * mean))});
  }
  return all;
}

// Returns by how much the gaps exceed a huge one, in all. But short gaps in which little happens,
// as between replicates, must not set the pace: then it is the long ones that show the motion.
double time_to_cut(const table::Dataset& warped, const Normalisation& normalisation) {
  const auto change = [&](std::size_t from, std::size_t to) {
    const std::vector<double> a = moments(warped, normalisation, from);
    const std::vector<double> b = moments(warped, normalisation, to);
    double squares = 0;
    for (std::size_t i = 0; i < a.size(); ++i) squares += (a[i] - b[i]) * (a[i] - b[i]);
    return std::sqrt(squares);
  };
  const std::vector<double> times = snapshot_times(warped);
  const double huge = huge_gap(times);
  double cut = 0, in_short_gaps = 0, in_huge_gaps = 0;
  std::size_t first = 0;  // This is the first snapshot since the last huge gap.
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

// Returns the power of x in the noise that a warp stands for.
float noise_power(const ColumnScale& scale) {
  if (scale.warp == Warp::log && scale.shift == 0) return 1;
  return scale.warp == Warp::root && scale.shift == 0 ? 0.5F : 0;
}

}  // namespace

PreparedTable::PreparedTable(const table::Dataset& data, const Options& options)
    : wild(data.times.size()) {
  if (data.groups() < 2) {
    base::refuse_table(
        "the table is a single snapshot; learning how a population moves takes snapshots "
        "at two times or more");
  }
  normalisation.moving = moving_coordinates(data);
  for (const Domain domain : training::find_domains(data, options)) {
    normalisation.scales.push_back({domain});
  }
  // A given sigma is a constant noise in the data's own units, which rules a warp out.
  const bool formula =
      sde::asked_family(options).value_or(DriftFamily::network) != DriftFamily::network;
  table::Dataset warped = data;
  for (const std::size_t c : normalisation.moving) {
    ColumnScale& scale = normalisation.scales[c];
    const ColumnScale best = options.sigma.empty() ? choose_scale(data, c, scale.domain) : scale;
    noise_powers.push_back(formula && options.method == Method::match ? noise_power(best) : 0);
    if (!formula) scale = best;
    for (std::size_t at = c; at < data.values.size(); at += data.schema.width()) {
      warped.values[at] = scale.apply(data.values[at]);
    }
  }
  normalisation.scaling = training::Scaling::standardising(warped);
  normalisation.fences = training::find_fences(warped);
  normalisation.first_time = data.times.front();
  normalisation.last_time = data.times.back();
  normalisation.span_end = data.times.back() - time_to_cut(warped, normalisation);
  if (!std::isnormal(normalisation.time_unit())) {
    base::refuse_table("the times span too much or too little to compute with");
  }
  for (std::size_t group = 0; group < data.groups(); ++group) {
    const std::vector<std::size_t> rows = snapshot_rows(data, group);
    for (const std::size_t i : normalisation.find_wild(snapshot(data, group), data.schema, notes)) {
      wild[rows[i]] = true;
    }
  }
}

}  // namespace driftline::snapshots

#include "paths/folds.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace driftline::paths {
namespace {

constexpr double k_gaps_a_horizon = 32;

// A small table holds out a fifth, and a large one a tenth or a thousand paths, which is plenty.
constexpr double k_small_share = 0.2;
constexpr double k_large_share = 0.1;
constexpr double k_plenty_of_paths = 1000;

// Each fold costs a fit, and folds are added until they have seen about this many values in all.
constexpr double k_values_over_folds = 4000;

constexpr std::size_t k_wanted_queries = 1024;
constexpr std::size_t k_cuts_in_a_subject = 4;
constexpr std::size_t k_most_origins = 48;
constexpr std::size_t k_most_times = 128;
constexpr double k_most_cells = 1.5e6;

constexpr int k_split_stream = 1;

std::size_t length_of(const table::Dataset& data, std::size_t path) {
  return data.starts[path + 1] - data.starts[path];
}

double held_out_share(const DataStats& stats, const Options& options) {
  if (options.holdout) return *options.holdout;
  const double share =
      std::clamp(std::sqrt(120 / static_cast<double>(stats.values)), k_large_share, k_small_share);
  return std::min(share, k_plenty_of_paths / static_cast<double>(stats.paths));
}

}  // namespace

Fold Fold::training_on_all(const table::Dataset& data) {
  return {{data.starts.begin() + 1, data.starts.end()}};
}

std::size_t Fold::held_out_rows(const table::Dataset& data) const {
  std::size_t rows = 0;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    rows += data.starts[path + 1] - training_ends[path];
  }
  return rows;
}

double choose_horizon(const DataStats& stats, const Options& options, const TimeForm& form) {
  if (!options.horizon) {
    if (!stats.series()) return stats.span;
    return std::clamp(stats.span / 4, stats.usual_gap, k_gaps_a_horizon * stats.usual_gap);
  }
  if (*options.horizon < stats.usual_gap * 0.999) {
    base::refuse_option("`horizon` is shorter than the usual time between observations, " +
                        format_duration(stats.usual_gap, form) + ", so training would see none");
  }
  return std::min(*options.horizon, stats.span);
}

bool splits_in_time(const DataStats& stats) {
  return stats.series() && static_cast<double>(stats.paths) * k_large_share < 1;
}

std::vector<Fold> choose_folds(const table::Dataset& data, const DataStats& stats,
                               const Options& options, int most) {
  const double share = held_out_share(stats, options);
  Fold fold = Fold::training_on_all(data);
  if (splits_in_time(stats) || share == 0) {
    for (std::size_t path = 0; path < data.groups(); ++path) {
      const std::size_t length = length_of(data, path);
      const std::size_t held = std::lround(share * static_cast<double>(length));
      if (length > held + 1) fold.training_ends[path] -= held;
    }
    return {fold};
  }

  std::vector<std::size_t> paths;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    if (length_of(data, path) > 1 && 3 * length_of(data, path) <= 2 * stats.rows) {
      paths.push_back(path);
    }
  }
  base::Random(options.seed, k_split_stream).shuffle(paths);
  const std::size_t each = std::clamp<std::size_t>(
      std::lround(share * static_cast<double>(stats.paths)), 1, stats.paths - 1);
  const auto wanted = static_cast<std::size_t>(
      std::clamp<double>(k_values_over_folds / static_cast<double>(stats.values), 1, most));
  std::vector<Fold> folds(std::clamp<std::size_t>((paths.size() + each / 2) / each, 1, wanted),
                          fold);
  for (std::size_t i = 0; i < std::min(paths.size(), folds.size() * each); ++i) {
    folds[i % folds.size()].training_ends[paths[i]] = data.starts[paths[i]];
  }
  return folds;
}

std::vector<PathQuery> held_out_queries(const table::Dataset& data, const Fold& fold,
                                        double horizon) {
  const std::size_t d = data.schema.coordinates.size();
  const bool holds_out = fold.held_out_rows(data) > 0;
  std::vector<std::size_t> paths;
  for (std::size_t path = 0; path < data.groups() && paths.size() < k_wanted_queries; ++path) {
    if (length_of(data, path) > 1 &&
        (!holds_out || fold.training_ends[path] < data.starts[path + 1])) {
      paths.push_back(path);
    }
  }
  std::vector<PathQuery> queries;
  std::size_t rows = 0;
  for (std::size_t i = 0; i < paths.size() && static_cast<double>(rows * d) < k_most_cells; ++i) {
    const std::size_t path = paths[i];
    const std::size_t end = data.starts[path + 1];
    // A cut is the first hidden row. A path shows at least its first.
    std::size_t first = std::max(data.starts[path] + 1, holds_out ? fold.training_ends[path] : 0);
    const double horizons = (data.times[end - 1] - data.times[first - 1]) / horizon;
    const bool subject = first == data.starts[path] + 1 && horizons < 2;
    // A series is forecast from a long history, and not from its first few rows.
    if (first == data.starts[path] + 1 && !subject) first += (end - first) / 4;
    const std::size_t cuts = std::min({end - first, subject ? k_cuts_in_a_subject : k_most_origins,
                                       std::max<std::size_t>(k_wanted_queries / paths.size(), 1)});
    // With one cut in each of many paths, the paths take the places in turn.
    const std::size_t places = std::max(cuts, k_cuts_in_a_subject);
    for (std::size_t k = 0; k < cuts; ++k) {
      const std::size_t cut = cuts == end - first
                                  ? first + k
                                  : first + (end - first) * ((i * cuts + k) % places) / places;
      std::size_t last = cut + 1;
      while (last < std::min(end, cut + k_most_times) &&
             data.times[last] - data.times[cut - 1] <= 1.001 * horizon) {
        ++last;
      }
      queries.push_back({path, cut, std::span(data.times).subspan(cut, last - cut), true, rows});
      rows += last - cut;
    }
  }
  return queries;
}

}  // namespace driftline::paths

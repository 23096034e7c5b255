#include "table/roles/level_evidence.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// These bound the work, whatever the table's size.
constexpr std::size_t k_most_points = 2000;       // A snapshot is tested on this many points.
constexpr std::size_t k_most_values = 2'000'000;  // All snapshots together have this many values.
constexpr std::size_t k_most_searches = 400;      // This many points seek their nearest neighbour.

// A test's statistic must lie this many standard errors out. Chance does so once in 300,000 tests.
constexpr double k_clear_difference = 4.5;

// Pooling then sends no more than this share of the members to another level's course.
constexpr double k_most_strays = 0.03;

std::size_t present(const std::vector<double>& counts) {
  return counts.size() - static_cast<std::size_t>(std::ranges::count(counts, 0.0));
}

// Returns each value's rank less the middle rank. Ties share their mean rank.
std::vector<double> centred_ranks(const std::vector<double>& values) {
  std::vector<Index> order = first_indices(values.size());
  std::ranges::sort(order, {}, [&](Index i) { return values[i]; });
  std::vector<double> ranks(values.size());
  for (std::size_t first = 0, stop = 0; first < order.size(); first = stop) {
    while (stop < order.size() && values[order[stop]] == values[order[first]]) ++stop;
    const double rank = (static_cast<double>(first + stop) - static_cast<double>(order.size())) / 2;
    for (std::size_t i = first; i < stop; ++i) ranks[order[i]] = rank;
  }
  return ranks;
}

// This is the Kruskal-Wallis test, with the Wilson-Hilferty approximation to its chi-squared law.
bool ranks_differ(const std::vector<double>& ranks, const std::vector<Index>& levels,
                  std::size_t count) {
  std::vector<double> sums(count), sizes(count);
  double total = 0, between = 0;
  for (std::size_t i = 0; i < ranks.size(); ++i) {
    sums[levels[i]] += ranks[i];
    ++sizes[levels[i]];
    total += ranks[i] * ranks[i];
  }
  if (total == 0 || present(sizes) < 2) return false;
  for (std::size_t level = 0; level < count; ++level) {
    between += sums[level] * sums[level] / std::max(sizes[level], 1.0);
  }
  const auto freedom = static_cast<double>(present(sizes) - 1);
  const double statistic = between / total * static_cast<double>(ranks.size() - 1);
  const double variance = 2 / (9 * freedom);
  return std::cbrt(statistic / freedom) - 1 + variance > k_clear_difference * std::sqrt(variance);
}

double value_at(const Field& field, Index point) {
  const auto found = std::ranges::lower_bound(field.points, point);
  return found != field.points.end() && *found == point ? field.values[found - field.points.begin()]
                                                        : k_empty_cell;
}

}  // namespace

LevelEvidence::LevelEvidence(const Field& field, std::span<const Field* const> coordinates,
                             const Dataset& data)
    : width_(coordinates.size()) {
  const Levels levels = levels_of(field.values);
  levels_ = levels.size();
  const std::size_t most =
      std::clamp<std::size_t>(k_most_values / (data.groups() * (width_ + 1)), 2, k_most_points);
  std::vector<double> point(width_);
  for (std::size_t group = 0, first = 0, stop = 0; group < data.groups(); ++group, first = stop) {
    while (stop < field.points.size() && field.points[stop] < data.starts[group + 1]) ++stop;
    if (stop == first) continue;
    Snapshot& snapshot = snapshots_.emplace_back(Snapshot{.counts = std::vector<double>(levels_)});
    std::vector<Index> order(stop - first);
    std::iota(order.begin(), order.end(), static_cast<Index>(first));
    for (const Index at : order) ++snapshot.counts[levels.of_row[at]];
    // In order of level, an even spacing cannot miss a level whose rows alternate with others.
    std::ranges::stable_sort(order, {}, [&](Index at) { return levels.of_row[at]; });
    const std::size_t count = std::min(order.size(), most);
    for (std::size_t i = 0; i < count; ++i) {
      const Index at = order[i * order.size() / count];
      for (std::size_t c = 0; c < width_; ++c) {
        point[c] = value_at(*coordinates[c], field.points[at]);
      }
      if (std::ranges::any_of(point, [](double value) { return std::isnan(value); })) continue;
      snapshot.levels.push_back(levels.of_row[at]);
      snapshot.values.insert(snapshot.values.end(), point.begin(), point.end());
    }
  }
}

bool LevelEvidence::share_a_time() const {
  return std::ranges::any_of(snapshots_, [](const auto& one) { return present(one.counts) > 1; });
}

bool LevelEvidence::recur() const {
  std::size_t sightings = 0;
  for (const Snapshot& snapshot : snapshots_) sightings += present(snapshot.counts);
  return sightings > levels_;
}

bool LevelEvidence::names_times() const {
  const auto level = [&](std::size_t s) {
    return std::ranges::max_element(snapshots_[s].counts) - snapshots_[s].counts.begin();
  };
  std::size_t stretches = 1;
  for (std::size_t s = 1; s < snapshots_.size(); ++s) stretches += level(s) != level(s - 1) ? 1 : 0;
  return !share_a_time() && stretches == levels_;
}

double LevelEvidence::shift_in_shares() const {
  const std::vector<double>& first = snapshots_.front().counts;
  const double first_total = std::reduce(first.begin(), first.end());
  double largest = 0;
  for (const Snapshot& snapshot : snapshots_) {
    const double total = std::reduce(snapshot.counts.begin(), snapshot.counts.end());
    double shift = 0;
    for (std::size_t level = 0; level < levels_; ++level) {
      shift += std::abs(snapshot.counts[level] / total - first[level] / first_total) / 2;
    }
    largest = std::max(largest, shift);
  }
  return largest;
}

bool LevelEvidence::differ(const Snapshot& snapshot) const {
  std::vector<double> values(snapshot.levels.size());
  for (std::size_t c = 0; c < width_; ++c) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = snapshot.values[i * width_ + c];
    std::vector<double> ranks = centred_ranks(values);
    if (ranks_differ(ranks, snapshot.levels, levels_)) return true;
    // Distances from the middle rank show a difference in spread.
    for (double& rank : ranks) rank = std::abs(rank);
    if (ranks_differ(centred_ranks(ranks), snapshot.levels, levels_)) return true;
  }
  return false;
}

bool LevelEvidence::differ() const {
  return std::ranges::any_of(snapshots_, [&](const Snapshot& one) { return differ(one); });
}

bool LevelEvidence::start_alike() const {
  return present(snapshots_.front().counts) == levels_ && !differ(snapshots_.front());
}

bool LevelEvidence::follow_position() const {
  std::vector<double> searches(levels_), strays(levels_);
  const std::size_t most = std::max<std::size_t>(4 * k_most_searches / snapshots_.size(), 2);
  for (std::size_t s = 1; s < snapshots_.size(); ++s) {
    const Snapshot &before = snapshots_[s - 1], &now = snapshots_[s];
    const std::size_t count = std::min({now.levels.size(), k_most_searches, most});
    for (std::size_t search = 0; search < count; ++search) {
      const std::size_t i = search * now.levels.size() / count;
      double least = HUGE_VAL;
      Index nearest = k_no_index;
      for (std::size_t j = 0; j < before.levels.size(); ++j) {
        double squares = 0;
        for (std::size_t c = 0; c < width_; ++c) {
          const double gap = now.values[i * width_ + c] - before.values[j * width_ + c];
          squares += gap * gap;
        }
        if (squares < least) nearest = before.levels[j];
        least = std::min(least, squares);
      }
      ++searches[now.levels[i]];
      strays[now.levels[i]] += nearest != now.levels[i] ? 1 : 0;
    }
  }
  // Each level counts alike, so that a small one cannot hide in a large one.
  double share = 0;
  for (std::size_t level = 0; level < levels_; ++level) {
    share += strays[level] / std::max(searches[level], 1.0) / static_cast<double>(levels_);
  }
  return snapshots_.size() > 1 && share <= k_most_strays;
}

}  // namespace driftline::table

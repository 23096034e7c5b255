#include "snapshots/data/conditions.hpp"

#include <algorithm>
#include <map>

namespace driftline::snapshots {
namespace {

constexpr std::size_t k_points_wanted = 10;
constexpr std::size_t k_always_kept = 8;  // This many conditions stay apart, however small.

// Returns the values at which each bin but the first begins.
std::vector<double> bin_edges(std::vector<double> sorted, std::size_t bins) {
  std::vector<double> quantiles;
  for (std::size_t bin = 1; bin < std::min(bins, sorted.size()); ++bin) {
    quantiles.push_back(sorted[bin * sorted.size() / std::min(bins, sorted.size())]);
  }
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  return sorted.size() <= bins ? sorted : quantiles;
}

}  // namespace

std::vector<std::vector<std::size_t>> split_by_condition(std::span<const double> values,
                                                         std::size_t width, std::size_t first,
                                                         std::size_t times) {
  const std::size_t rows = values.size() / width;
  const std::size_t most = std::max(k_always_kept, rows / (k_points_wanted * times));
  std::vector<std::vector<double>> sorted(width - first);
  for (std::size_t c = first; c < width; ++c) {
    for (std::size_t row = 0; row < rows; ++row)
      sorted[c - first].push_back(values[row * width + c]);
    std::ranges::sort(sorted[c - first]);
  }
  std::map<std::vector<std::ptrdiff_t>, std::vector<std::size_t>> members;
  for (const std::size_t bins : {rows, std::size_t{8}, std::size_t{4}, std::size_t{2}}) {
    std::vector<std::vector<double>> edges(sorted.size());
    for (std::size_t c = 0; c < edges.size(); ++c) edges[c] = bin_edges(sorted[c], bins);
    members.clear();
    std::vector<std::ptrdiff_t> key(edges.size());
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t c = 0; c < key.size(); ++c) {
        key[c] =
            std::ranges::upper_bound(edges[c], values[row * width + first + c]) - edges[c].begin();
      }
      members[key].push_back(row);
    }
    if (members.size() <= most) break;
  }
  std::vector<std::vector<std::size_t>> conditions;
  conditions.reserve(members.size());
  for (auto& [key, indices] : members) conditions.push_back(std::move(indices));
  return conditions;
}

}  // namespace driftline::snapshots

#include "snapshots/data/conditions.hpp"

#include <algorithm>
#include <map>

#include "table/dataset/results.hpp"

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
    for (std::size_t row = 0; row < rows; ++row) {
      sorted[c - first].push_back(values[row * width + c]);
    }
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

std::string condition_name(const transport::Sample& points, const table::Schema& schema) {
  std::string name;
  for (std::size_t i = 0; i < schema.covariates.size(); ++i) {
    const auto [least, most] =
        std::ranges::minmax(points.coordinate(schema.coordinates.size() + i));
    const bool level = table::covariate_column(schema, i) != schema.covariates[i];
    if (level && most == 0) continue;
    name += (name.empty() ? "" : ", ") + schema.covariates[i];
    if (level) continue;
    name += "=" + table::rounded_text(least, 6);
    if (most > least) name += " to " + table::rounded_text(most, 6);
  }
  return name;
}

std::optional<table::Dataset> with_shared_baseline(const table::Dataset& data) {
  if (data.schema.categories.empty() || data.groups() < 2) return {};
  const std::size_t coordinates = data.schema.coordinates.size(), width = data.schema.width();
  const std::size_t baseline = data.starts[1];
  const auto conditions = split_by_condition(data.values, width, coordinates, data.groups());
  const auto is_baseline = [&](const std::vector<std::size_t>& rows) {
    return rows.size() == baseline && rows.back() < baseline;
  };
  if (std::ranges::none_of(conditions, is_baseline)) return {};
  table::check_result_size(static_cast<double>(conditions.size()) *
                           static_cast<double>(baseline * width));

  table::Dataset shared{.schema = data.schema, .starts = {0}, .members = data.members};
  shared.members.rows.clear();
  const auto add = [&](std::size_t row, std::size_t condition_of) {
    shared.times.push_back(data.times[row]);
    shared.members.rows.push_back(data.members.rows[row]);
    for (std::size_t c = 0; c < width; ++c) {
      shared.values.push_back(data.row(c < coordinates ? row : condition_of)[c]);
    }
  };
  for (const std::vector<std::size_t>& rows : conditions) {
    for (std::size_t row = 0; row < baseline && !is_baseline(rows); ++row) add(row, rows.front());
  }
  for (std::size_t group = 1; group < data.groups(); ++group) {
    shared.starts.push_back(shared.times.size());
    for (std::size_t row = data.starts[group]; row < data.starts[group + 1]; ++row) add(row, row);
  }
  shared.starts.push_back(shared.times.size());
  return shared;
}

}  // namespace driftline::snapshots

#include "snapshots/growth/lineages.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "transport/assignment.hpp"

namespace driftline::snapshots {
namespace {

std::vector<double> sizes(const std::vector<int>& labels, int count) {
  std::vector<double> sizes(count);
  for (const int label : labels) ++sizes[label];
  return sizes;
}

transport::Sample centres(const transport::Sample& points, const std::vector<int>& labels,
                          int count) {
  const std::vector<double> members = sizes(labels, count);
  transport::Sample centres{points.dimension, std::vector<double>(count * points.dimension)};
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (std::size_t k = 0; k < points.dimension; ++k) {
      centres.values[labels[i] * points.dimension + k] += points.point(i)[k] / members[labels[i]];
    }
  }
  return centres;
}

transport::Sample centres(const Clustered& snapshot) {
  return centres(snapshot.points, snapshot.islands.of_point, snapshot.islands.count);
}

// Joins the two nearest islands, which then count as one that has split or will merge.
void join_nearest(const transport::Sample& points, transport::Islands& islands) {
  const transport::Sample middles = centres(points, islands.of_point, islands.count);
  const auto distance = [&](int a, int b) {
    return transport::squared_distance(middles.point(a), middles.point(b));
  };
  int kept = 0, joined = 1;
  for (int b = 1; b < islands.count; ++b) {
    for (int a = 0; a < b; ++a) {
      if (distance(a, b) < distance(kept, joined)) kept = a, joined = b;
    }
  }
  --islands.count;
  std::ranges::replace(islands.of_point, joined, kept);
  if (joined != islands.count) std::ranges::replace(islands.of_point, islands.count, joined);
}

// An island that is dying out, or has only begun to grow, may be too small to be found in one
// snapshot. If it has stayed in place, the two snapshots together show it.
bool link_in_place(const Clustered& from, const Clustered& to, Lineages& lineages) {
  transport::Sample both = from.points;
  both.add(to.points.values);
  const transport::Islands islands = transport::find_islands(both);
  const auto middle = islands.of_point.begin() + static_cast<std::ptrdiff_t>(from.points.size());
  lineages.count = islands.count;
  lineages.before.assign(islands.of_point.begin(), middle);
  lineages.after.assign(middle, islands.of_point.end());
  return islands.count >= std::max(from.islands.count, to.islands.count) &&
         std::ranges::min(sizes(lineages.before, islands.count)) > 0 &&
         std::ranges::min(sizes(lineages.after, islands.count)) > 0;
}

// Pairs the islands at the least total squared distance, which a motion that they share does not
// affect.
void link_by_assignment(Clustered from, Clustered to, Lineages& lineages) {
  while (from.islands.count > to.islands.count) join_nearest(from.points, from.islands);
  while (to.islands.count > from.islands.count) join_nearest(to.points, to.islands);
  const auto as_floats = [](const transport::Sample& sample) {
    return std::vector<float>(sample.values.begin(), sample.values.end());
  };
  const auto dimension = static_cast<int>(from.points.dimension);
  transport::Assignment assignment;
  const std::span<const int> ancestors =
      assignment.match(as_floats(centres(to)).data(), as_floats(centres(from)).data(),
                       to.islands.count, dimension, dimension);
  lineages.count = from.islands.count;
  lineages.before = std::move(from.islands.of_point);
  lineages.after = std::move(to.islands.of_point);
  for (int& island : lineages.after) island = ancestors[island];
}

}  // namespace

Clustered::Clustered(transport::Sample sample)
    : points(std::move(sample)), islands(transport::find_islands(points)) {}

Lineages::Lineages(const Clustered& from, const Clustered& to) {
  if (from.islands.count == to.islands.count || !link_in_place(from, to, *this)) {
    link_by_assignment(from, to, *this);
  }
  sizes_before = sizes(before, count);
  sizes_after = sizes(after, count);
  centres_before = centres(from.points, before, count);
  centres_after = centres(to.points, after, count);
}

double Lineages::log_growth(int lineage) const {
  return std::log(sizes_after[lineage] / static_cast<double>(after.size())) -
         std::log(sizes_before[lineage] / static_cast<double>(before.size()));
}

double Lineages::g_statistic() const {
  const auto earlier = static_cast<double>(before.size()),
             later = static_cast<double>(after.size());
  double sum = 0;
  for (int lineage = 0; lineage < count; ++lineage) {
    const double a = sizes_before[lineage], b = sizes_after[lineage];
    const double share = (a + b) / (earlier + later);
    sum += a * std::log(a / (share * earlier)) + b * std::log(b / (share * later));
  }
  return 2 * sum;
}

}  // namespace driftline::snapshots

#include "table/dataset/values.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// Sorts first, so that the rounding does not depend on the order of the rows.
double combine(std::span<double> repeats, bool add) {
  std::ranges::sort(repeats);
  if (!add && repeats.front() == repeats.back()) return repeats.front();
  const double sum = std::accumulate(repeats.begin(), repeats.end(), 0.0);
  return add ? sum : sum / static_cast<double>(repeats.size());
}

// Gives the number of values that were merged into another.
std::size_t merge_repeats(Field& field, bool add) {
  const std::size_t count = field.points.size();
  std::size_t kept = 0;
  for (std::size_t first = 0, stop = 0; first < count; first = stop, ++kept) {
    while (stop < count && field.points[stop] == field.points[first]) ++stop;
    field.values[kept] = stop - first == 1
                             ? field.values[first]
                             : combine(std::span(field.values).subspan(first, stop - first), add);
    field.points[kept] = field.points[first];
  }
  field.points.resize(kept);
  field.values.resize(kept);
  return count - kept;
}

// The copy works in blocks of rows that fit the cache, since the fields are columns and the dataset
// is rows.
void transpose(const std::vector<Field>& fields, Dataset& data) {
  const std::size_t width = fields.size();
  const std::size_t block = std::max<std::size_t>(16, 16384 / width);
  data.values.reserve(data.times.size() * width);
  std::vector<std::size_t> next(width);
  for (std::size_t first = 0; first < data.times.size(); first += block) {
    const std::size_t stop = std::min(first + block, data.times.size());
    data.values.resize(stop * width, k_empty_cell);
    for (std::size_t f = 0; f < width; ++f) {
      const Field& field = fields[f];
      std::size_t i = next[f];
      for (; i < field.points.size() && field.points[i] < stop; ++i) {
        data.values[field.points[i] * width + f] = field.values[i];
      }
      next[f] = i;
    }
  }
}

bool is_gap(double value) { return std::isnan(value); }

// Keeps the points that pass, and the groups that still have one.
template <class Test>
void keep_points(Dataset& data, Test passes) {
  const std::size_t width = data.schema.width();
  std::vector<std::size_t> starts = {0};
  std::vector<std::string> ids;
  std::vector<std::size_t>& rows = data.members.rows;
  std::size_t kept = 0;
  for (std::size_t group = 0; group < data.groups(); ++group) {
    for (std::size_t point = data.starts[group]; point < data.starts[group + 1]; ++point) {
      if (!passes(data.row(point))) continue;
      if (kept != point) std::ranges::copy(data.row(point), data.values.data() + kept * width);
      if (!rows.empty()) rows[kept] = rows[point];
      data.times[kept++] = data.times[point];
    }
    if (kept == starts.back()) continue;
    starts.push_back(kept);
    if (!data.ids.empty()) ids.push_back(std::move(data.ids[group]));
  }
  data.starts = std::move(starts);
  data.ids = std::move(ids);
  data.times.resize(kept);
  if (!rows.empty()) rows.resize(kept);
  data.values.resize(kept * width);
}

void drop_empty_points(Dataset& data) {
  const std::size_t paths = data.groups();
  keep_points(data, [](auto row) { return !all_empty(row); });
  if (data.groups() < paths) {
    data.notes.push_back("Left out " + base::counted(paths - data.groups(), "path") +
                         " with no values.");
  }
}

// Losing much of a snapshot would bias it, so that is refused.
void drop_incomplete_points(Dataset& data) {
  const std::size_t coordinates = data.schema.coordinates.size();
  std::size_t dropped = 0;
  for (std::size_t group = 0; group < data.groups(); ++group) {
    std::vector<std::size_t> gaps(data.schema.width());
    std::size_t points = 0;
    std::size_t incomplete = 0;
    for (std::size_t point = data.starts[group]; point < data.starts[group + 1]; ++point) {
      const auto row = data.row(point);
      if (all_empty(row.first(coordinates))) continue;
      ++points;
      if (std::ranges::none_of(row, is_gap)) continue;
      ++incomplete;
      for (std::size_t c = 0; c < row.size(); ++c) gaps[c] += is_gap(row[c]);
    }
    if (2 * incomplete > points) {
      const auto worst = std::ranges::max_element(gaps);
      const auto c = static_cast<std::size_t>(worst - gaps.begin());
      const bool measured = c < coordinates;
      const std::string& name =
          measured ? data.schema.coordinates[c] : covariate_column(data.schema, c - coordinates);
      base::refuse_table("Snapshots need whole points, but " + base::in_quotes(name) +
                         (measured ? " is missing in " : " is missing or new to the model in ") +
                         std::to_string(*worst) + " of the " + base::counted(points, "point") +
                         " at time " +
                         format_time(data.times[data.starts[group]], data.schema.time_form) +
                         (measured ? ". Leave it out by naming the others with `columns`."
                                   : ". Give every point a condition. A baseline that all "
                                     "conditions share may have the name of any one of them."));
    }
    dropped += incomplete;
  }
  keep_points(data, [](auto row) { return std::ranges::none_of(row, is_gap); });
  if (dropped > 0) {
    data.notes.push_back("Left out " + base::counted(dropped, "point") +
                         (data.schema.covariates.empty()
                              ? " with a missing coordinate."
                              : " with a missing coordinate or condition."));
  }
}

}  // namespace

void fill_values(std::vector<Field> fields, EmptyRows empty, Dataset& data) {
  base::require_within(std::uint64_t{data.times.size()} * fields.size(), k_max_cells,
                       "cells (rows times variables)");
  std::size_t averaged = 0;
  std::size_t added = 0;
  for (std::size_t f = 0; f < fields.size(); ++f) {
    const bool event = f >= fields.size() - data.schema.events.size();
    const std::size_t repeats = merge_repeats(fields[f], event);
    added += event ? repeats : 0;
    averaged += f < data.schema.coordinates.size() ? repeats : 0;
  }
  if (averaged > 0) {
    data.notes.push_back("Averaged " + base::counted(averaged, "repeated measurement") +
                         " with others of the same time.");
  }
  if (added > 0) {
    data.notes.push_back("Added " + base::counted(added, "repeated event") +
                         " to others of the same time.");
  }
  transpose(fields, data);
  if (data.schema.kind == Kind::snapshots) {
    drop_incomplete_points(data);
  } else if (empty == EmptyRows::drop) {
    drop_empty_points(data);
  }
  if (data.times.empty()) {
    base::refuse_table("The table has no values of " + base::in_quotes(data.schema.coordinates) +
                       ".");
  }
}

void shuffle_snapshots(Dataset& data) {
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): one table, one order
  const std::size_t width = data.schema.width();
  std::vector<std::pair<double, std::size_t>> order;  // The first value spares most look-ups.
  std::vector<double> shuffled;
  const std::vector<std::size_t> rows = data.members.rows;
  for (std::size_t group = 0; group < data.groups(); ++group) {
    order.clear();
    for (std::size_t point = data.starts[group]; point < data.starts[group + 1]; ++point) {
      order.emplace_back(data.row(point)[0], point);
    }
    std::ranges::sort(order, [&](const auto& a, const auto& b) {
      return a.first != b.first
                 ? a.first < b.first
                 : std::ranges::lexicographical_compare(data.row(a.second), data.row(b.second));
    });
    // std::shuffle differs between standard libraries.
    for (std::size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random() % i]);
    shuffled.clear();
    for (std::size_t at = data.starts[group]; const auto& [first, point] : order) {
      data.members.rows[at++] = rows[point];
      shuffled.insert(shuffled.end(), data.row(point).begin(), data.row(point).end());
    }
    std::ranges::copy(shuffled, data.values.data() + data.starts[group] * width);
  }
}

}  // namespace driftline::table

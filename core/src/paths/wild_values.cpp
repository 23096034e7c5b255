#include "paths/wild_values.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/quantile.hpp"

namespace driftline::paths {
namespace {

// The limit is this many times the change that one in 25 exceeds. A spike makes two large changes,
// so spikes in more than 2% of the cells count as the data's own heavy tail.
constexpr double k_limit_factor = 5;
constexpr double k_usual_share = 0.96;
constexpr std::size_t k_fewest_changes = 8;
constexpr std::size_t k_enough_changes = 20000;

// Calls `use(rows)` with the rows at which each path has a value of this coordinate.
template <class Use>
void each_path(const table::Dataset& data, std::size_t coordinate, std::size_t stride, Use use) {
  std::vector<std::size_t> rows;
  const std::size_t width = data.schema.width();
  for (std::size_t path = 0; path < data.groups(); path += stride) {
    rows.clear();
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      if (!std::isnan(data.values[row * width + coordinate])) rows.push_back(row);
    }
    use(path, rows);
  }
}

// The size that few changes exceed, leaving out at least the two of one spike.
double large_change(std::vector<double>& changes) {
  const auto last = static_cast<double>(changes.size() - 1);
  return base::quantile(changes, std::min(k_usual_share, (last - 2) / last));
}

ChangeLimit find_limit(const table::Dataset& data, std::size_t coordinate) {
  std::vector<double> changes, ratios, gaps;
  bool positive = true;
  const std::size_t stride =
      1 + std::min(data.times.size() / k_enough_changes / 10, data.groups() / 100);
  each_path(data, coordinate, stride, [&](std::size_t, const std::vector<std::size_t>& rows) {
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const double from = data.row(rows[i - 1])[coordinate];
      const double to = data.row(rows[i])[coordinate];
      positive &= from > 0 && to > 0;
      if (from == to) continue;  // A column that seldom changes must not get a limit of zero.
      changes.push_back(std::abs(to - from));
      if (positive) ratios.push_back(std::abs(std::log(to / from)));
      gaps.push_back(data.times[rows[i]] - data.times[rows[i - 1]]);
    }
  });
  if (changes.size() < k_fewest_changes) return {};
  const double gap = base::quantile(gaps, k_usual_share);
  const double change = large_change(changes);
  if (!positive) return {k_limit_factor * change, false, gap};
  // Changes are judged on the scale on which they are more alike.
  const double ratio = large_change(ratios);
  const bool relative = ratio / base::quantile(ratios, 0.5) < change / base::quantile(changes, 0.5);
  return {k_limit_factor * (relative ? ratio : change), relative, gap};
}

void set_range(const table::Dataset& data, std::size_t coordinate, ChangeLimit& limit) {
  double lowest = limit.highest, highest = limit.lowest;
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    lowest = std::fmin(lowest, data.row(row)[coordinate]);
    highest = std::fmax(highest, data.row(row)[coordinate]);
  }
  limit.lowest = lowest;
  limit.highest = highest;
}

bool has_event(const table::Dataset& data, std::size_t first_row, std::size_t end_row) {
  for (std::size_t row = first_row; row < end_row; ++row) {
    const auto events = data.row(row).last(data.schema.events.size());
    if (std::ranges::any_of(events, [](double amount) { return std::abs(amount) > 0; })) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool ChangeLimit::allows(double from, double to, double elapsed) const {
  const double change = relative ? std::log(to / from) : to - from;
  return std::abs(change) <= most * std::max(1.0, elapsed / gap) ||
         (relative && from <= 0 && to <= 0);
}

std::vector<ChangeLimit> find_change_limits(const table::Dataset& data) {
  std::vector<ChangeLimit> limits(data.schema.coordinates.size());
  for (std::size_t c = 0; c < limits.size(); ++c) limits[c] = find_limit(data, c);
  return limits;
}

void save_change_limits(const std::vector<ChangeLimit>& limits, storage::ModelFile& file) {
  std::vector<double> numbers;
  for (const auto& [most, relative, gap, lowest, highest] : limits) {
    numbers.insert(numbers.end(), {most, relative ? 1. : 0., gap, lowest, highest});
  }
  file.set_numbers("change_limits", numbers);
}

std::vector<ChangeLimit> load_change_limits(const storage::ModelFile& file, std::size_t count) {
  const std::vector<double> numbers = file.numbers("change_limits", 5 * count);
  std::vector<ChangeLimit> limits;
  for (auto at = numbers.begin(); at != numbers.end(); at += 5) {
    limits.push_back({at[0], at[1] != 0, at[2], at[3], at[4]});
  }
  return limits;
}

std::set<WildCell> remove_wild_values(table::Dataset& data, std::vector<ChangeLimit>& limits) {
  std::set<WildCell> wild;
  for (std::size_t c = 0; c < limits.size(); ++c) {
    std::vector<std::pair<std::size_t, std::size_t>> found;
    std::size_t values = 0;
    each_path(data, c, 1, [&](std::size_t path, const std::vector<std::size_t>& rows) {
      const auto near = [&](std::size_t i, std::size_t j) {
        return limits[c].allows(data.row(rows[i])[c], data.row(rows[j])[c],
                                std::abs(data.times[rows[j]] - data.times[rows[i]]));
      };
      values += rows.size();
      for (std::size_t i = 0; rows.size() > 2 && i < rows.size(); ++i) {
        // A value at either end is held against the two next to it.
        const std::size_t a = i > 0 ? i - 1 : 1;
        const std::size_t b = i == 0 ? 2 : i + 1 < rows.size() ? i + 1 : i - 2;
        if (near(a, i) || near(b, i) || !near(a, b) ||
            has_event(data, rows[std::min(a, i)], rows[std::max(a, i)])) {
          continue;
        }
        found.emplace_back(path, rows[i]);
      }
    });
    // A leap that many paths make at the same time, as at a steep start, is no mistake.
    const std::size_t leaps = found.size();
    std::map<double, std::size_t> at_time;
    for (const auto& [path, row] : found) ++at_time[data.times[row]];
    std::erase_if(found, [&](const auto& cell) {
      return at_time[data.times[cell.second]] > 1 + data.groups() / 10;
    });
    if (found.size() < leaps || are_common(found.size(), values)) limits[c].most *= k_limit_factor;
    if (are_common(found.size(), values)) continue;
    for (const auto& [path, row] : found) {
      wild.insert({path, data.times[row], c,
                   std::exchange(data.values[row * data.schema.width() + c], NAN)});
    }
  }
  for (std::size_t c = 0; c < limits.size(); ++c) set_range(data, c, limits[c]);
  return wild;
}

bool WildScreen::accepts(const ChangeLimit& limit, double time, double value) {
  const bool leaps =
      std::exchange(first_, false)
          ? !limit.allows(std::max(limit.lowest, std::min(value, limit.highest)), value, 0)
          : !std::isnan(value_) && !limit.allows(value_, value, time - time_);
  doubted_ = !doubted_ && leaps;
  if (doubted_) return false;
  value_ = value;
  time_ = time;
  return true;
}

}  // namespace driftline::paths

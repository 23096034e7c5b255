#include "paths/jump_ode/time_warp.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/quantile.hpp"
#include "table/dataset/results.hpp"

namespace driftline::paths::jump_ode {
namespace {

// A usual gap at any time is shortened to at most this many of the table's median gap. Times that
// fall at random have local gaps of about 2.4 times the median, and so stay as they are.
constexpr double k_longest_gap = 5;
constexpr std::size_t k_segments = 32;
constexpr std::size_t k_enough_paths = 500;

}  // namespace

TimeWarp TimeWarp::of(const table::Dataset& data, const DataStats& stats) {
  TimeWarp warp;
  if (stats.shared_start) warp.start_ = {stats.start};
  // Each runs from one time since the start to another.
  std::vector<std::pair<double, double>> gaps;
  std::vector<double> ends;
  for (std::size_t path = 0; path < data.groups(); path += 1 + data.groups() / k_enough_paths) {
    const double origin = stats.shared_start ? stats.start : data.times[data.starts[path]];
    for (std::size_t row = data.starts[path] + 1; row < data.starts[path + 1]; ++row) {
      gaps.emplace_back(data.times[row - 1] - origin, data.times[row] - origin);
      ends.push_back(std::max(gaps.back().second, 0.0));
    }
  }
  if (ends.empty()) return {};
  std::ranges::sort(ends);
  warp.knots_ = {0};
  for (std::size_t i = 1; i <= k_segments; ++i) {
    warp.knots_.push_back(ends[(ends.size() - 1) * i / k_segments]);
  }
  warp.knots_ = table::increasing(warp.knots_);

  warp.warped_ = {0};
  for (std::size_t i = 1; i < warp.knots_.size(); ++i) {
    const double middle = std::midpoint(warp.knots_[i - 1], warp.knots_[i]);
    std::vector<double> lengths;
    for (const auto& [from, to] : gaps) {
      if (from <= middle && middle < to) lengths.push_back(to - from);
    }
    const double share =
        lengths.empty()
            ? 1
            : std::min(1.0, k_longest_gap * stats.median_gap / base::quantile(lengths, 0.5));
    warp.warped_.push_back(warp.warped_.back() + share * (warp.knots_[i] - warp.knots_[i - 1]));
  }
  // A warp that saves few steps is not worth losing the table's grid for.
  return warp.warped_.back() < 0.7 * warp.knots_.back() ? warp : TimeWarp();
}

double TimeWarp::operator()(double time, double first) const {
  const double origin = start_.empty() ? first : start_.front();
  const double since = time - origin;
  if (empty() || since <= 0) return time;
  // The last stretch goes on, unless the path only begins after it.
  if (first - origin > knots_.back()) return time;
  const auto i = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, since) - knots_.begin();
  return origin + std::lerp(warped_[i - 1], warped_[i],
                            (since - knots_[i - 1]) / (knots_[i] - knots_[i - 1]));
}

table::Dataset TimeWarp::warped(table::Dataset data) const {
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const double first = data.times[data.starts[path]];
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      data.times[row] = (*this)(data.times[row], first);
    }
  }
  return data;
}

void TimeWarp::save(storage::ModelFile& file) const {
  file.set_numbers("warp_start", start_);
  file.set_numbers("warp_from", knots_);
  file.set_numbers("warp_to", warped_);
}

TimeWarp TimeWarp::load(const storage::ModelFile& file) {
  TimeWarp warp;
  warp.start_ = file.numbers("warp_start");
  warp.knots_ = file.numbers("warp_from");
  warp.warped_ = file.numbers("warp_to", warp.knots_.size());
  for (const auto* times : {&warp.knots_, &warp.warped_}) {
    if (times->size() == 1 ||
        std::ranges::adjacent_find(*times, std::greater_equal()) != times->end()) {
      storage::refuse_model("the times of its warp do not increase");
    }
  }
  return warp;
}

}  // namespace driftline::paths::jump_ode

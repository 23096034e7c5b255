#include "paths/forecast/history.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/times.hpp"
#include "driftline/error.hpp"
#include "paths/skewed_quantiles.hpp"

namespace driftline::paths {

History::History(const Profile& profile, bool exact)
    : profile_(profile), exact_(exact), rounded_({.scale = profile.resolution}) {
  restart();
}

void History::restart() {
  since_.reset();
  last_ = profile_.mean;
  seen_at_.assign(last_.size(), NAN);
}

void History::reach(double time) {
  if (!since_) since_ = time;
}

void History::measure(double time, std::span<const double> row) {
  for (std::size_t c = 0; c < last_.size(); ++c) {
    if (std::isnan(row[c])) continue;
    last_[c] = row[c];
    since_ = seen_at_[c] = time;
  }
}

Domain History::domain(std::size_t c) const {
  return std::isnan(seen_at_[c]) ? profile_.domains[c]
                                 : training::widened(profile_.domains[c], last_[c]);
}

double History::yes_or_no(double chance, double score) {
  return std::erfc(score / std::numbers::sqrt2) / 2 < chance ? 1 : 0;
}

void History::finish(double time, Predictions& out, std::size_t row, Caveats& caveats) const {
  caveats.early |= !since_;
  caveats.beyond |= lead(time) > 1.01 * profile_.horizon;
  for (std::size_t c = 0; c < last_.size(); ++c) {
    const std::span<double> cell = out.at(row, c);
    if (profile_.deviation[c] == 0 ||
        (exact_ && base::not_after(time, seen_at_[c], profile_.spacing))) {
      std::ranges::fill(cell, last_[c]);
      continue;
    }
    if (!since_) {
      const double mean = profile_.mean[c];
      write_skewed_quantiles(mean, std::max(mean - profile_.lower[c], 0.0),
                             std::max(profile_.upper[c] - mean, 0.0), out.scores, cell);
    }
    if (!std::ranges::all_of(cell, [](double value) { return std::isfinite(value); })) {
      throw Error(ErrorCode::diverged,
                  "a forecast is not finite: the data lie too far outside those trained on");
    }
    const Domain own = domain(c);
    cell[0] = training::clamp_mean(own, rounded_(c, cell[0]));
    for (std::size_t q = 1; q < cell.size(); ++q) {
      cell[q] = own == Domain::binary ? yes_or_no(cell[0], out.scores[q - 1])
                                      : nearest_value(c, own, cell[q]);
    }
  }
}

}  // namespace driftline::paths

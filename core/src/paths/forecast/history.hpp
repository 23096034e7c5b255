#pragma once

#include <optional>
#include <span>
#include <vector>

#include "paths/forecast/profile.hpp"
#include "paths/path_model.hpp"
#include "training/domain.hpp"
#include "training/scaling.hpp"

namespace driftline::paths {

// What one path has shown so far, and the rules that hold for its forecasts under every model.
class History {
 public:
  // With `exact`, the forecast at the time of a measurement is that measurement.
  History(const Profile& profile, bool exact);

  void restart();
  void reach(double time);
  void measure(double time, std::span<const double> row);

  // Applies the rules to one row of predictions: known values, constant columns, domains, rounding.
  void finish(double time, Predictions& out, std::size_t row, Caveats& caveats) const;

  // The time since the last measurement, or else since the first record.
  [[nodiscard]] double lead(double time) const {
    return since_ ? std::max(time - *since_, 0.0) : 0;
  }

  // A coordinate's last value, or else its mean in training.
  [[nodiscard]] double last(std::size_t coordinate) const { return last_[coordinate]; }

  // A path whose last value lies outside a column's domain shows that the domain is wider.
  [[nodiscard]] Domain domain(std::size_t coordinate) const;

  // The nearest value that a measurement of this path can have, without digits that mean nothing.
  [[nodiscard]] double nearest_value(std::size_t coordinate, Domain domain, double value) const {
    return training::nearest_value(domain, rounded_(coordinate, value));
  }

  // The quantile, at a normal score, of a yes-or-no value with this chance of a yes.
  [[nodiscard]] static double yes_or_no(double chance, double score);

  void remember(base::Memento& memento) {
    memento.values(since_);
    memento.arrays(last_, seen_at_);
  }

 private:
  const Profile& profile_;
  bool exact_;
  training::Rounding rounded_;
  std::optional<double> since_;
  std::vector<double> last_;
  std::vector<double> seen_at_;  // It is NaN for a coordinate that has not been seen.
};

}  // namespace driftline::paths

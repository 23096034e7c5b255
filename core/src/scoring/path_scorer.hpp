#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driftline/reports.hpp"

namespace driftline::scoring {

// This is a forecast of one value, with its 90% band and what the baselines would say.
struct Estimate {
  double mean;
  double lower;
  double upper;
  double last_value;
  double population_mean;
  std::optional<double> seasonal;
};

// Adds up the errors of path forecasts, in memory that does not grow with their number.
class PathScorer {
 public:
  explicit PathScorer(std::size_t coordinates) : by_coordinate_(coordinates) {}

  // The lead time is in usual gaps.
  void add(std::size_t coordinate, double lead, double actual, const Estimate& estimate);

  void add(const PathScorer& other);

  // By lead time, the values fall into three groups of about equal size.
  [[nodiscard]] PathScores scores(const std::vector<std::string>& coordinates, double gap) const;

 private:
  std::vector<Errors> by_coordinate_;  // These hold sums, and not yet means.
  std::vector<Errors> by_lead_;        // It has one for each whole gap.
  double longest_lead_ = 0;
};

}  // namespace driftline::scoring

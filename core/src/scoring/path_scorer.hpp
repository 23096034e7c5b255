#pragma once

#include <span>
#include <string>
#include <vector>

#include "driftline/reports.hpp"

namespace driftline::scoring {

// A forecast of one value, with its 90% band and what the two baselines would say.
struct Estimate {
  double mean;
  double lower;
  double upper;
  double last_value;
  double population_mean;
};

// Adds up the errors of path forecasts, in memory that does not grow with their number.
class PathScorer {
 public:
  explicit PathScorer(std::size_t coordinates) : by_coordinate_(coordinates) {}

  // The lead time is in solver steps.
  void add(std::size_t coordinate, double lead, double actual, const Estimate& estimate);

  // Of one or more, added in order.
  [[nodiscard]] static PathScorer total(std::span<const PathScorer> parts);

  // By lead time, the values fall into three groups of about equal size.
  [[nodiscard]] PathScores scores(const std::vector<std::string>& coordinates, double step) const;

 private:
  std::vector<Errors> by_coordinate_;  // sums, not yet means
  std::vector<Errors> by_lead_;        // one for each whole step
  double longest_lead_ = 0;
};

}  // namespace driftline::scoring

#pragma once

#include <cstdint>
#include <vector>

#include "snapshots/matching/matching.hpp"

namespace driftline::snapshots {

// Chooses which snapshots each run of training joins, and which priors act on it.
class RunPlanner {
 public:
  explicit RunPlanner(const TrainingPoints& population);

  // `turn` numbers the runs of a fit. While families race, runs are kept plain and short.
  [[nodiscard]] MatchTask plan(const sde::Sde& sde, std::int64_t turn, bool racing,
                               base::Random& random) const;

 private:
  [[nodiscard]] MatchTask choose_gaps(std::int64_t turn, base::Random& random) const;

  std::vector<MatchTask> gaps_;  // There is one for each gap of each condition.
  double usual_run_;
};

}  // namespace driftline::snapshots

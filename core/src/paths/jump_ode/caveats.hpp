#pragma once

#include <string>
#include <vector>

#include "driftline/table.hpp"
#include "paths/jump_ode/model/path_state.hpp"

namespace driftline::paths {

// Notices forecasts of paths that the user should be told about.
struct Caveats {
  bool early = false;
  bool beyond = false;

  void notice(const Timing& timing, const TimePoint& point, double lead);
  void add(const Caveats& other);
  void tell(const Timing& timing, const TimeForm& form, std::vector<std::string>& notes) const;
};

}  // namespace driftline::paths

#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace driftline::base {

// Reorders `values`, which must not be empty.
template <class T>
T quantile(std::vector<T>& values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::nth_element(values.begin(), place, values.end());
  return *place;
}

}  // namespace driftline::base

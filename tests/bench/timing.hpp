#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

// The median of the seconds that `work` takes, after a warm-up, over at least `budget` seconds.
template <class Work>
double median_seconds(Work work, double budget = 0.5, std::size_t fewest = 5) {
  std::vector<double> times;
  if (fewest > 1) work();
  double spent = 0;
  while (spent < budget || times.size() < fewest) {
    const auto began = std::chrono::steady_clock::now();
    work();
    times.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
    spent += times.back();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

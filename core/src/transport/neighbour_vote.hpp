#pragma once

#include <span>
#include <vector>

#include "base/executor.hpp"
#include "nn/rows.hpp"
#include "transport/sample.hpp"

namespace driftline::transport {

// Returns the mean of rows that lie one after another, given the logarithm of each row's weight.
[[nodiscard]] std::vector<double> weighted_mean(std::span<const double> rows,
                                                std::span<const double> log_weights);

// This is a k-nearest-neighbour classifier. Each coordinate is measured by its spread within the
// classes, so that coordinates which are mere noise do not drown those that tell the classes apart.
class NeighbourVote {
 public:
  // Each voter is a point, its chance of each class, and the logarithm of its weight.
  NeighbourVote(const Sample& points, const Sample& chances,
                const std::vector<double>& log_weights);

  // Returns the chance of each class at each point.
  [[nodiscard]] Sample vote(const Sample& points, base::Executor& executor) const;

 private:
  void measure(const Sample& points);

  Sample chances_;
  std::vector<double> log_weights_;
  std::size_t neighbours_;
  std::vector<double> centre_, gain_;
  // A row for each coordinate holds -2 x of every voter, and a last row |x|^2. One product with a
  // point then ranks the voters by their distance from it.
  nn::Matrix voters_;
};

}  // namespace driftline::transport

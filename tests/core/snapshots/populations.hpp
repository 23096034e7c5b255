#pragma once

#include <functional>
#include <numeric>

#include "sde/sdes.hpp"
#include "snapshots/training_points.hpp"

namespace driftline::snapshots {

using sde::linear_sde;
using sde::random_points;
using sde::randomise;

// Unscaled snapshots, whose values are drawn by `value(time)`.
inline TrainingPoints population_of(int dimension, const std::vector<double>& times, int count,
                                    const std::function<double(double)>& value) {
  table::Dataset data{.schema = {.coordinates = std::vector<std::string>(dimension)},
                      .starts = {0}};
  for (const double time : times) {
    data.times.insert(data.times.end(), count, time);
    for (int i = 0; i < count * dimension; ++i) data.values.push_back(value(time));
    data.starts.push_back(data.times.size());
  }
  Normalisation normalisation{training::Scaling::identity(dimension),
                              std::vector<std::size_t>(dimension), 0, sde::k_span, sde::k_span};
  std::iota(normalisation.moving.begin(), normalisation.moving.end(), 0);
  return {data, normalisation, 0, 0};
}

}  // namespace driftline::snapshots

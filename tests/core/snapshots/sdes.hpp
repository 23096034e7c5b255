#pragma once

#include <functional>
#include <numeric>

#include "snapshots/training_points.hpp"

namespace driftline::snapshots {

// dX = (gradient X + intercept) dt + sigma dW in every coordinate.
inline sde::Sde linear_sde(int dimension, float grad, float intercept, double sigma, double step) {
  sde::Sde sde({.dimension = dimension}, step);
  const nn::Layer& layer = sde.polynomial.layers.front();
  for (int k = 0; k < dimension; ++k) {
    sde.parameters.values()[layer.offset + k * layer.stride() + k] = grad;
    sde.parameters.values()[layer.bias_offset() + k] = intercept;
  }
  sde.parameters.refresh();
  sde.set_sigma(std::vector(dimension, sigma));
  return sde;
}

inline void randomise(nn::Parameters& parameters, base::Random& random, double size) {
  for (const nn::Layer& layer : parameters.layers()) {
    for (int row = 0; row <= layer.inputs; ++row) {
      for (int column = 0; column < layer.outputs; ++column) {
        parameters.values()[layer.offset + row * layer.stride() + column] = size * random.normal();
      }
    }
  }
  parameters.refresh();
}

inline nn::Matrix random_points(int dimension, int count, base::Random& random) {
  nn::Matrix points(dimension, count);
  for (int i = 0; i < count * dimension; ++i) {
    points[i / dimension][i % dimension] = random.normal();
  }
  return points;
}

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

#pragma once

#include "sde/sde.hpp"

namespace driftline::sde {

// dX = (slope X + intercept) dt + sigma dW in every coordinate.
inline Sde linear_sde(int dimension, float slope, float intercept, double sigma, double step) {
  Sde sde({.dimension = dimension}, step);
  const nn::Layer& layer = sde.polynomial.layers.front();
  for (int k = 0; k < dimension; ++k) {
    sde.parameters.values()[layer.offset + k * layer.stride() + k] = slope;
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

}  // namespace driftline::sde

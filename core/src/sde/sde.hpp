#pragma once

#include <vector>

#include "nn/network.hpp"
#include "sde/mean_path.hpp"

namespace driftline::sde {

// Values are standardised, and time runs from 0 at the first training snapshot to this at the last,
// or further if there are huge gaps.
inline constexpr double k_span = 4;

// The drift is a polynomial of the variables (the coordinates, then any time), plus any network.
struct DriftShape {
  int dimension = 1;
  int degree = 1;
  bool uncoupled = false;  // degree 1 only: no coordinate's drift depends on another coordinate
  bool timed = false;
  std::vector<int> hidden;  // the network's layers; none without one

  [[nodiscard]] int variables() const { return dimension + (timed ? 1 : 0); }
};

// A term of degree 2 or more: an earlier term times a variable. The variables are the first terms.
struct Monomial {
  int term = 0;
  int variable = 0;
};

// Each factor of a monomial is this times its variable, which keeps the terms of similar size.
inline constexpr float k_factor_scale = 0.5F;

// dX = g(X, t) dt + sigma dW. With a mean path, all but that path describe X's offset from it.
struct Sde {
  // A drift of zero and a noise of 1. Throws if the polynomial has too many terms.
  Sde(DriftShape drift_shape, double solver_step);

  [[nodiscard]] std::size_t parameter_count() const;

  // Padded with zeros.
  [[nodiscard]] nn::Floats sigma() const;
  void set_sigma(const std::vector<double>& sigma);

  // Zeroes what an uncoupled drift lacks, in the weights or in a gradient.
  void uncouple(nn::Floats& values) const;

  DriftShape shape;
  double step;
  double span = k_span;  // the time of the last training snapshot
  std::vector<Monomial> monomials;
  nn::Parameters parameters;
  nn::Network polynomial;
  nn::Network network;
  nn::Layer log_sigma;  // a bias alone

  // Monomials stop growing outside these bounds on the variables, so that a polynomial fitted
  // inside them cannot reach infinity in a finite time.
  std::vector<float> lowest, highest;
  MeanPath mean_path;
};

}  // namespace driftline::sde

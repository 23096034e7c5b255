#pragma once

#include <vector>

#include "nn/network.hpp"
#include "sde/diffusion.hpp"
#include "sde/mean_path.hpp"

namespace driftline::sde {

// An SDE works in scaled units. Values are standardised, and time is scaled so that the training
// data span about this much of it.
inline constexpr double k_span = 4;

// The drift is a polynomial of the variables, plus an optional network of them. The variables are
// the coordinates, then any covariates, then the time if the drift depends on it.
struct DriftShape {
  int dimension = 1;
  int degree = 1;          // With 0, the drift does not depend on the coordinates.
  bool uncoupled = false;  // With degree 1, no coordinate's drift depends on another coordinate.
  bool timed = false;
  std::vector<int> hidden;  // These are the widths of the network's layers, if there is one.
  int covariates = 0;       // A covariate is an input that stays fixed along a path.

  [[nodiscard]] int variables() const { return dimension + covariates + (timed ? 1 : 0); }

  // Whether the family holds some of its linear coefficients at zero.
  [[nodiscard]] bool constrained() const { return degree == 0 || uncoupled; }
};

// A term of degree 2 or more is an earlier term times a variable. The variables are the first
// terms.
struct Monomial {
  int term = 0;
  int variable = 0;
};

// Lists the terms of degree 2 up to `degree`, the lower first. Throws if there are too many.
[[nodiscard]] std::vector<Monomial> list_monomials(int variables, int degree);

// Each factor of a monomial is this times its variable, which keeps the terms of similar size.
inline constexpr float k_factor_scale = 0.5F;

// The equation dX = g(X, t) dt + s(X) dW, with drift g and diffusion s. If it has a mean path, both
// terms describe X's offset from that path.
struct Sde {
  // Starts with a drift of zero and a noise of 1. Throws if the polynomial has too many terms.
  Sde(DriftShape drift_shape, double solver_step);

  [[nodiscard]] std::size_t parameter_count() const;

  [[nodiscard]] nn::Floats sigma() const { return diffusion.sigma(parameters); }
  void set_sigma(const std::vector<double>& sigma) { diffusion.set_sigma(parameters, sigma); }

  // Zeroes the coefficients that a constrained family lacks, in the weights or in a gradient.
  void constrain(nn::Floats& values) const;

  DriftShape shape;
  double step;
  double span = k_span;  // This is the last training time; the first is 0.
  std::vector<Monomial> monomials;
  nn::Parameters parameters;
  nn::Network polynomial;
  nn::Network network;
  Diffusion diffusion;

  // Monomials stop growing outside these bounds on the variables, so that a polynomial fitted
  // inside them cannot reach infinity in a finite time.
  std::vector<float> lowest, highest;
  MeanPath mean_path;
};

}  // namespace driftline::sde

#pragma once

#include <Eigen/Core>
#include <optional>
#include <span>
#include <vector>

namespace driftline::paths::linear {

// Each kind is a linear SDE of two states, whose transition over any gap is known exactly. The
// comments list its parameters. Deviations, lengths and periods are given as logarithms, and
// correlations through tanh.
enum class BlockKind {
  trend,         // A random walk with a fixed slope: level, slope, their correlation, walk.
  damped_trend,  // The integral of an Ornstein-Uhlenbeck slope: deviation, length.
  matern,        // A Matérn process of order 3/2: deviation, length.
  decays,        // Two Ornstein-Uhlenbeck processes: deviation, length, start; deviation, length.
  constants,     // Two random coefficients: their deviations, and their correlation.
  cycle,         // A damped stochastic oscillation: deviation, length, period.
  harmonic,  // A drifting sine wave: amplitude and its fall with order, the same of drift, period.
};

struct Block {
  BlockKind kind;
  int first_parameter;
  int order = 1;              // A harmonic has this many cycles in a period.
  bool fixed_matrix = false;  // No parameter that is fitted changes its transition matrix.
};

// Over a gap, the state x becomes A x + N(0, Q). Both are block diagonal, with a 2 x 2 for each
// block.
struct Transition {
  std::vector<Eigen::Matrix2d> matrix;
  std::vector<Eigen::Matrix2d> noise;

  void set_zero(std::size_t blocks);
};

// With no gap, this gives the start of a path: A is zero, and Q is the state's first covariance.
void compute_transition(std::span<const Block> blocks, std::span<const double> parameters,
                        std::optional<double> gap, Transition& transition);

// Takes a loss's gradient in that transition back to the parameters, and adds it to `gradient`.
void transition_backward(std::span<const Block> blocks, std::span<const double> parameters,
                         std::optional<double> gap, const Transition& grad,
                         std::span<double> gradient);

}  // namespace driftline::paths::linear

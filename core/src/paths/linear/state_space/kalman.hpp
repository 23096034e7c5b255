#pragma once

#include <Eigen/Core>

#include "paths/linear/state_space/blocks.hpp"

namespace driftline::paths::linear {

using VectorRef = Eigen::Ref<Eigen::VectorXd>;
using ConstVectorRef = Eigen::Ref<const Eigen::VectorXd>;

// A Kalman filter with scalar observations. The covariance does not depend on the observed values,
// so one filter serves several series that are observed at the same times. Filtering regressors
// beside the data in this way is the augmented filter of de Jong (1991).
struct KalmanState {
  // Starts at zero, with the covariance that `start` has as its noise.
  void reset(const Transition& start, Eigen::Index series);

  // The time update.
  void predict(const Transition& transition);

  // The measurement update, for values that are `loading` times the state plus noise of this
  // variance. It turns `values` into innovations, writes the covariance of the state with the value
  // to `gain`, and returns the innovations' variance.
  double update(const ConstVectorRef& loading, double noise, VectorRef values, VectorRef gain);

  Eigen::MatrixXd means;  // It has a row for each series, and a column for each state.
  Eigen::MatrixXd covariance;
};

// With A the transition's matrix, these replace each row r by r A' or r A, and a symmetric S by
// A S A' or A' S A. The transposed forms serve the backward passes.
void move_rows(const Transition& transition, Eigen::Ref<Eigen::MatrixXd> rows, bool transposed);
void move_symmetric(const Transition& transition, Eigen::MatrixXd& symmetric, bool transposed);

// The same for a vector v: it becomes A v, or A' v.
void move_vector(const Transition& transition, VectorRef vector, bool transposed);

}  // namespace driftline::paths::linear

#pragma once

#include <span>
#include <vector>

#include "paths/linear/state_space/kalman.hpp"

namespace driftline::paths::linear {

// One pass of the Kalman filter over some series, and its reverse-mode derivative. Every matrix has
// a column for each observation. Transition 0 is the start of a path.
class KalmanTape {
 public:
  // Only the first `moving_states` get a gradient in their transition matrices, which saves
  // recording the whole covariance at every observation.
  void forward(std::span<const Transition> transitions, Eigen::Index moving_states);

  // The loss is half the sum of the logarithms of `variances`, times `weight`, plus a function of
  // `whitened` whose gradient is given. This adds to `grads`, and returns the gradient in `noise`.
  Eigen::VectorXd backward(std::span<const Transition> transitions, double weight,
                           const Eigen::MatrixXd& whitened_grad, std::span<Transition> grads) const;

  // The caller sets these.
  std::vector<int> steps;  // The index of the transition that leads to each observation.
  Eigen::MatrixXd loadings;
  Eigen::VectorXd noise;
  Eigen::MatrixXd values;  // It has a row for each series.

  // `forward` sets these: the innovations' variances, and the innovations over their deviations.
  Eigen::VectorXd variances;
  Eigen::MatrixXd whitened;

 private:
  Eigen::Index moving_ = 0;
  Eigen::MatrixXd gains_;
  // These hold the moving states' columns from before each time update.
  Eigen::MatrixXd means_;
  Eigen::MatrixXd covariances_;
};

}  // namespace driftline::paths::linear

#pragma once

#include <span>
#include <vector>

#include "paths/linear/channel.hpp"
#include "paths/linear/fitting/observations.hpp"
#include "paths/linear/state_space/kalman_tape.hpp"

namespace driftline::paths::linear {

// A Gaussian in natural parameters: its mean solves `precision` x = `shift`.
struct NormalEquations {
  Eigen::MatrixXd precision;
  Eigen::VectorXd shift;
};

// The prior covariance of a design's shared effects.
[[nodiscard]] Eigen::MatrixXd effects_prior(const Design& design,
                                            std::span<const double> parameters);

// The marginal likelihood of a channel's parameters, with the states and the shared effects
// integrated out, in time and memory linear in the observations.
//
// Each path has a scale of its own, with an inverse gamma prior, so that wild paths weigh less.
// Scales and effects are integrated variationally, which is exact when the scales are all alike.
class Likelihood {
 public:
  Likelihood(const Design& design, const Observations& paths);

  // Returns the negative logarithm, and writes its gradient unless that span is empty.
  double evaluate(std::span<const double> parameters, std::span<double> gradient);

  // What these observations tell of the shared effects, with each path's scale judged by `effects`.
  [[nodiscard]] NormalEquations evidence(std::span<const double> parameters,
                                         const Eigen::VectorXd& effects);

  // The shared effects' posterior mean at the last evaluation.
  [[nodiscard]] const Eigen::VectorXd& effects() const { return effects_; }

 private:
  // Paths that have the same times and no inputs share one filter. Its series are the regressors,
  // and then each path's values.
  struct Group {
    KalmanTape tape;
    Eigen::Matrix3Xd noise_weights;
    Eigen::MatrixXd gram;       // These are the whitened regressors' products with themselves,
    Eigen::MatrixXd cross;      // and with each path's whitened values.
    Eigen::ArrayXd squares;     // This is each path's expected sum of squared whitened residuals.
    Eigen::ArrayXd precisions;  // This is each path's expected inverse scale.
    Eigen::MatrixXd residuals;
  };

  void whiten(std::span<const double> parameters);
  // Returns the largest relative change of a precision.
  double update_scales(double freedom);
  [[nodiscard]] NormalEquations normal_equations() const;
  void backward(std::span<const double> parameters, std::span<double> gradient);

  const Design& design_;
  std::vector<Block> blocks_;
  Eigen::Index moving_states_ = 0;
  std::vector<std::optional<double>> gaps_;  // The first is none, for the start of a path.
  std::vector<Transition> transitions_;
  std::vector<Transition> grads_;
  std::vector<Group> groups_;
  Eigen::VectorXd effects_;
  Eigen::MatrixXd covariance_;  // This is the shared effects' posterior covariance.
};

}  // namespace driftline::paths::linear

#include "paths/linear/state_space/kalman_tape.hpp"

#include <cmath>

namespace driftline::paths::linear {

void KalmanTape::forward(std::span<const Transition> transitions, Eigen::Index moving_states) {
  const Eigen::Index count = values.cols();
  moving_ = moving_states;
  whitened = values;
  variances.resize(count);
  gains_.resize(loadings.rows(), count);
  means_.resize(values.rows(), moving_ * count);
  covariances_.resize(loadings.rows(), moving_ * count);
  KalmanState state;
  state.reset(transitions[0], values.rows());
  for (Eigen::Index t = 0; t < count; ++t) {
    means_.middleCols(t * moving_, moving_) = state.means.leftCols(moving_);
    covariances_.middleCols(t * moving_, moving_) = state.covariance.leftCols(moving_);
    state.predict(transitions[steps[t]]);
    variances[t] = state.update(loadings.col(t), noise[t], whitened.col(t), gains_.col(t));
    whitened.col(t) *= 1 / std::sqrt(variances[t]);
  }
}

Eigen::VectorXd KalmanTape::backward(std::span<const Transition> transitions, double weight,
                                     const Eigen::MatrixXd& whitened_grad,
                                     std::span<Transition> grads) const {
  const Eigen::Index states = loadings.rows();
  Eigen::MatrixXd mean_grad = Eigen::MatrixXd::Zero(values.rows(), states);
  Eigen::MatrixXd covariance_grad = Eigen::MatrixXd::Zero(states, states);
  Eigen::VectorXd noise_grad(values.cols());
  Eigen::VectorXd error_grad(values.rows());
  Eigen::VectorXd gain_grad(states);
  const auto add_noise_grad = [&](Transition& grad) {
    for (Eigen::Index i = 0; i < states; i += 2) {
      grad.noise[i / 2] += covariance_grad.block<2, 2>(i, i);
    }
  };
  for (Eigen::Index t = values.cols(); t-- > 0;) {
    // Back through the measurement update.
    const auto gain = gains_.col(t);
    const auto loading = loadings.col(t);
    const auto white = whitened.col(t);
    const double precision = 1 / variances[t];
    const double root = std::sqrt(precision);
    double variance_grad = 0.5 * precision * (weight - whitened_grad.col(t).dot(white));
    error_grad = root * whitened_grad.col(t);
    for (Eigen::Index i = 0; i < states; ++i) {
      const double through_means = root * mean_grad.col(i).dot(white);
      const double through_covariance = precision * covariance_grad.col(i).dot(gain);
      error_grad += precision * gain[i] * mean_grad.col(i);
      gain_grad[i] = through_means - 2 * through_covariance;
      variance_grad += precision * gain[i] * (through_covariance - through_means);
    }
    noise_grad[t] = variance_grad;
    gain_grad = 0.5 * (gain_grad + variance_grad * loading);
    for (Eigen::Index i = 0; i < states; ++i) {
      covariance_grad.col(i) += loading[i] * gain_grad + gain_grad[i] * loading;
      if (loading[i] != 0) mean_grad.col(i) -= loading[i] * error_grad;
    }

    // Back through the time update.
    const Transition& transition = transitions[steps[t]];
    Transition& grad = grads[steps[t]];
    add_noise_grad(grad);
    for (Eigen::Index j = 0; j < moving_; ++j) {
      gain_grad = covariances_.col(t * moving_ + j);
      move_vector(transition, gain_grad, false);
      for (const Eigen::Index i : {j - j % 2, j - j % 2 + 1}) {
        grad.matrix[j / 2](i % 2, j % 2) += 2 * covariance_grad.col(i).dot(gain_grad) +
                                            mean_grad.col(i).dot(means_.col(t * moving_ + j));
      }
    }
    move_rows(transition, mean_grad, true);
    move_symmetric(transition, covariance_grad, true);
  }
  add_noise_grad(grads[0]);
  return noise_grad;
}

}  // namespace driftline::paths::linear

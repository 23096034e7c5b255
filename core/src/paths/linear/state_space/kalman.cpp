#include "paths/linear/state_space/kalman.hpp"

#include <algorithm>

namespace driftline::paths::linear {
namespace {

Eigen::Matrix2d block_of(const Transition& transition, Eigen::Index state, bool transposed) {
  const Eigen::Matrix2d& block = transition.matrix[state / 2];
  return transposed ? Eigen::Matrix2d(block.transpose()) : block;
}

void add_noise(const Transition& transition, Eigen::MatrixXd& covariance) {
  for (Eigen::Index i = 0; i < covariance.rows(); i += 2) {
    covariance.block<2, 2>(i, i) += transition.noise[i / 2];
  }
}

}  // namespace

void move_rows(const Transition& transition, Eigen::Ref<Eigen::MatrixXd> rows, bool transposed) {
  for (Eigen::Index i = 0; i < rows.cols(); i += 2) {
    const Eigen::Matrix2d a = block_of(transition, i, transposed);
    double* __restrict first = rows.col(i).data();
    double* __restrict second = rows.col(i + 1).data();
    for (Eigen::Index r = 0; r < rows.rows(); ++r) {
      const double moved = a(0, 0) * first[r] + a(0, 1) * second[r];
      second[r] = a(1, 0) * first[r] + a(1, 1) * second[r];
      first[r] = moved;
    }
  }
}

void move_symmetric(const Transition& transition, Eigen::MatrixXd& symmetric, bool transposed) {
  for (Eigen::Index j = 0; j < symmetric.cols(); j += 2) {
    const Eigen::Matrix2d right = block_of(transition, j, !transposed);
    for (Eigen::Index i = 0; i <= j; i += 2) {
      const Eigen::Matrix2d half = symmetric.block<2, 2>(i, j) * right;
      const Eigen::Matrix2d moved = block_of(transition, i, transposed) * half;
      symmetric.block<2, 2>(i, j) = moved;
      symmetric.block<2, 2>(j, i) = moved.transpose();
    }
    symmetric(j, j + 1) = symmetric(j + 1, j);  // Rounding must not build up an asymmetry.
  }
}

void move_vector(const Transition& transition, VectorRef vector, bool transposed) {
  for (Eigen::Index i = 0; i < vector.size(); i += 2) {
    vector.segment<2>(i) = block_of(transition, i, transposed) * vector.segment<2>(i);
  }
}

void KalmanState::reset(const Transition& start, Eigen::Index series) {
  const auto states = static_cast<Eigen::Index>(2 * start.noise.size());
  means.setZero(series, states);
  covariance.setZero(states, states);
  add_noise(start, covariance);
}

void KalmanState::predict(const Transition& transition) {
  move_rows(transition, means, false);
  move_symmetric(transition, covariance, false);
  add_noise(transition, covariance);
}

double KalmanState::update(const ConstVectorRef& loading, double noise, VectorRef values,
                           VectorRef gain) {
  gain.setZero();
  for (Eigen::Index i = 0; i < loading.size(); ++i) {
    if (loading[i] == 0) continue;
    gain += loading[i] * covariance.col(i);
    values -= loading[i] * means.col(i);
  }
  const double variance = std::max(loading.dot(gain), 0.0) + noise;
  const double precision = 1 / variance;
  for (Eigen::Index i = 0; i < gain.size(); ++i) {
    const double share = gain[i] * precision;
    means.col(i) += share * values;
    covariance.col(i) -= share * gain;
  }
  return variance;
}

}  // namespace driftline::paths::linear

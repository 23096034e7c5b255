#include "training/bfgs.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace driftline::training {
namespace {

TEST(Bfgs, FindsTheBottomOfRosenbrocksValley) {
  Eigen::VectorXd point = Eigen::Vector2d(-1.2, 1);
  const auto valley = [](const Eigen::VectorXd& at, Eigen::VectorXd& gradient) {
    const double across = at[1] - at[0] * at[0];
    gradient << -400 * at[0] * across - 2 * (1 - at[0]), 200 * across;
    return 100 * across * across + (1 - at[0]) * (1 - at[0]);
  };
  EXPECT_LT(minimise(valley, point, 100, 1e-14), 1e-10);
  EXPECT_NEAR(point[0], 1, 1e-4);
}

TEST(Bfgs, StepsBackFromWhereTheFunctionIsUndefined) {
  Eigen::VectorXd point = Eigen::VectorXd::Constant(1, 0.5);
  const auto barrier = [](const Eigen::VectorXd& at, Eigen::VectorXd& gradient) {
    gradient[0] = 10 - 1 / at[0];
    return 10 * at[0] - std::log(at[0]);
  };
  minimise(barrier, point, 50, 1e-12);
  EXPECT_NEAR(point[0], 0.1, 1e-5);
}

}  // namespace
}  // namespace driftline::training

// Prints Eigen's GFLOP/s on the product of kernel_speed.cpp. One program for each instruction set.
#include <Eigen/Core>
#include <cstdio>

#include "timing.hpp"

int main() {
  const Eigen::MatrixXf a = Eigen::MatrixXf::Random(200, 400);
  const Eigen::MatrixXf b = Eigen::MatrixXf::Random(400, 192);
  Eigen::MatrixXf c(200, 192);
  const double seconds = median_seconds([&] { c.noalias() = a * b; });
  std::printf("%.1f\n", 2e-9 * 200 * 400 * 192 / seconds);
  return c.allFinite() ? 0 : 1;
}

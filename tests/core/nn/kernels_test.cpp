#include "nn/kernels.hpp"

#include <gtest/gtest.h>

#include <Eigen/Core>
#include <cmath>

#include "base/random.hpp"
#include "nn/rows.hpp"

namespace driftline::nn {
namespace {

Matrix random_matrix(int rows, int columns, base::Random& random) {
  Matrix matrix(columns, rows);
  for (int r = 0; r < rows; ++r) {
    for (int c = 0; c < columns; ++c) matrix[r][c] = static_cast<float>(2 * random.uniform() - 1);
  }
  return matrix;
}

Eigen::MatrixXd to_eigen(const Matrix& matrix, int rows, int columns) {
  return Eigen::MatrixXd::NullaryExpr(
      rows, columns, [&](Eigen::Index r, Eigen::Index c) { return double{matrix[r][c]}; });
}

void expect_product_matches_eigen(const Kernels& kernel, Product p, base::Random& random) {
  const int a_rows = p.transpose_a ? p.depth : p.rows;
  const int a_columns = p.transpose_a ? p.rows : p.depth;
  const Matrix a = random_matrix(a_rows, a_columns, random);
  const Matrix b = random_matrix(p.depth, p.columns, random);
  const Matrix bias = random_matrix(1, p.columns, random);
  const Matrix activations = random_matrix(p.rows, p.columns, random);
  Matrix c = random_matrix(p.rows, p.columns, random);

  Eigen::MatrixXd left = to_eigen(a, a_rows, a_columns);
  if (p.transpose_a) left.transposeInPlace();
  Eigen::MatrixXd expected = left.lazyProduct(to_eigen(b, p.depth, p.columns));
  if (p.finish == Finish::add) {
    expected += to_eigen(c, p.rows, p.columns);
  } else if (p.finish == Finish::tanh_grad) {
    expected.array() *= 1 - to_eigen(activations, p.rows, p.columns).array().square();
  } else {
    p.bias = bias[0];
    expected.rowwise() += to_eigen(bias, 1, p.columns).row(0);
    if (p.finish == Finish::tanh) expected = expected.array().tanh();
  }
  p.a = a[0];
  p.a_stride = a.stride();
  p.b = b[0];
  p.c = c[0];
  p.b_stride = p.c_stride = c.stride();
  p.activations = activations[0];
  kernel.multiply(p);
  EXPECT_LT((to_eigen(c, p.rows, p.columns) - expected).cwiseAbs().maxCoeff(), 2e-5)
      << kernel.name << " " << p.rows << "x" << p.columns << "x" << p.depth;
}

TEST(Kernels, ProductsMatchEigenAtAwkwardSizes) {
  base::Random random(1);
  for (const Kernels* kernel : available_kernels()) {
    for (const int rows : {1, 3, 7, 11, 23}) {
      for (const int columns : {1, 5, 17, 33, 65, 100, 240}) {
        for (const Finish finish : {Finish::store, Finish::tanh, Finish::add, Finish::tanh_grad}) {
          for (const bool transposed : {false, true}) {
            const int depth = 1 + static_cast<int>(random.below(40));
            expect_product_matches_eigen(*kernel,
                                         {.rows = rows,
                                          .columns = columns,
                                          .depth = depth,
                                          .transpose_a = transposed,
                                          .finish = finish},
                                         random);
          }
        }
      }
    }
  }
}

TEST(Kernels, TanhIsCloseEverywhere) {
  for (const Kernels* kernel : available_kernels()) {
    Floats values(4096);
    for (int i = 0; i < 4096; ++i) values[i] = static_cast<float>(i - 2048) / 200;
    values[0] = -1e30F;
    const Floats inputs = values;
    kernel->tanh(values.data(), values.size());
    for (int i = 0; i < 4096; ++i) ASSERT_NEAR(values[i], std::tanh(inputs[i]), 1e-5) << inputs[i];
  }
}

TEST(Kernels, DropKeepsItsShareAndTheSameUnitsOnEveryInstructionSet) {
  Floats first;
  for (const Kernels* kernel : available_kernels()) {
    Floats values(1 << 16, 1.F);
    kernel->drop(values.data(), values.size(), 0.8F, 7);
    int kept = 0;
    int kept_pairs = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
      kept += values[i] == 1.25F;
      kept_pairs += values[i] > 0 && values[i - 1] > 0;
    }
    EXPECT_NEAR(kept / 65535.0, 0.8, 0.01);
    EXPECT_NEAR(kept_pairs / 65535.0, 0.64, 0.01);
    if (first.empty()) first = values;
    EXPECT_EQ(values, first);
  }
}

}  // namespace
}  // namespace driftline::nn

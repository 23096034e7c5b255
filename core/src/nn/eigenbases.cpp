#include "nn/eigenbases.hpp"

#include <Eigen/QR>
#include <algorithm>
#include <numeric>

#include "nn/kernels.hpp"

namespace driftline::nn {
namespace {

// Sets `to` (rows x columns) to a' b, where a and b have `depth` padded rows.
void cross(const float* a, int rows, const float* b, int columns, int depth, float* to,
           Finish finish = Finish::store) {
  kernels().multiply({.a = a,
                      .a_stride = padded(rows),
                      .b = b,
                      .b_stride = padded(columns),
                      .c = to,
                      .c_stride = padded(columns),
                      .rows = rows,
                      .columns = columns,
                      .depth = depth,
                      .transpose_a = true,
                      .finish = finish});
}

}  // namespace

Eigenbases::Side::Side(int size)
    : size(size), covariance(size, size), basis(size, size), transposed(size, size) {
  for (int i = 0; i < size; ++i) basis[i][i] = transposed[i][i] = 1;
}

Matrix Eigenbases::Side::refresh() {
  Matrix image(size, size);
  cross(basis[0], size, covariance[0], size, size,
        image[0]);  // The image has a row for each eigenvector.
  std::vector<double> eigenvalues(size);
  for (int i = 0; i < size; ++i) {
    eigenvalues[i] = std::inner_product(image[i], image[i] + size, transposed[i], 0.0);
  }
  std::vector<int> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](int a, int b) { return eigenvalues[a] > eigenvalues[b]; });

  // Without the shift, rounding errors would choose the directions that have no gradient.
  constexpr float k_shift = 1e-6F;
  const double scale = 1 / std::max(eigenvalues[order.front()], 1e-30);
  Eigen::MatrixXf vectors(size, size);
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) {
      vectors(j, i) =
          static_cast<float>(image[order[i]][j] * scale) + k_shift * transposed[order[i]][j];
    }
  }
  vectors = Eigen::HouseholderQR<Eigen::MatrixXf>(vectors).householderQ();

  transpose(vectors.data(), size, size, size, basis[0], basis.stride());
  transpose(basis[0], basis.stride(), size, size, transposed[0], transposed.stride());
  Matrix permutation(size, size);
  for (int i = 0; i < size; ++i) permutation[order[i]][i] = 1;
  return permutation;
}

Eigenbases::Eigenbases(const Layer& layer)
    : left_(layer.inputs + 1),
      right_(layer.outputs),
      scratch_(right_.size, left_.size),
      transposed_gradient_(left_.size, right_.size) {}

void Eigenbases::observe(const float* gradient, float decay) {
  for (Side* side : {&left_, &right_}) {
    for (float& entry : side->covariance.values()) entry *= decay;
  }
  float* flipped = transposed_gradient_[0];
  transpose(gradient, scratch_.stride(), left_.size, right_.size, flipped, padded(left_.size));
  cross(flipped, left_.size, flipped, left_.size, right_.size, left_.covariance[0], Finish::add);
  cross(gradient, right_.size, gradient, right_.size, left_.size, right_.covariance[0],
        Finish::add);
}

void Eigenbases::refresh(float* mean, float* square) {
  rotate_back(mean);
  transform(left_.refresh(), square, right_.refresh());
  rotate(mean);
}

void Eigenbases::rotate(float* matrix) { transform(left_.basis, matrix, right_.basis); }

void Eigenbases::rotate_back(float* matrix) {
  transform(left_.transposed, matrix, right_.transposed);
}

void Eigenbases::transform(const Matrix& left, float* matrix, const Matrix& right) {
  cross(left[0], left_.size, matrix, right_.size, left_.size, scratch_[0]);
  kernels().multiply({.a = scratch_[0],
                      .a_stride = scratch_.stride(),
                      .b = right[0],
                      .b_stride = right.stride(),
                      .c = matrix,
                      .c_stride = scratch_.stride(),
                      .rows = left_.size,
                      .columns = right_.size,
                      .depth = right_.size});
}

base::StateViews Eigenbases::state() {
  base::StateViews views;
  const auto add = [&](const std::string& name, Side& side) {
    views.add(name + ".covariance", side.covariance.values());
    views.add(name + ".basis", side.basis.values());
    views.add(name + ".transposed", side.transposed.values());
  };
  add("left", left_);
  add("right", right_);
  return views;
}

}  // namespace driftline::nn

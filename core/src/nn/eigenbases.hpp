#pragma once

#include <span>
#include <vector>

#include "base/state.hpp"
#include "nn/network.hpp"

namespace driftline::nn {

// The rotations of SOAP (Vyas et al. 2024) for one layer: running estimates of the eigenvectors of
// G G' and G' G, where G is the layer's gradient. Every matrix here is laid out as the layer is.
class Eigenbases {
 public:
  explicit Eigenbases(const Layer& layer);

  void observe(const float* gradient, float decay);

  // Does one round of orthogonal iteration, and carries Adam's moments over to the new bases.
  void refresh(float* mean, float* square);

  void rotate(float* matrix);
  void rotate_back(float* matrix);

  [[nodiscard]] base::StateViews state();

 private:
  struct Side {
    explicit Side(int size);
    // Sorts the basis by eigenvalue as well, and returns that permutation.
    Matrix refresh();

    int size;
    Matrix covariance;
    Matrix basis;  // Each column is an eigenvector.
    Matrix transposed;
  };

  // Replaces the matrix M by left' M right.
  void transform(const Matrix& left, float* matrix, const Matrix& right);

  Side left_;
  Side right_;
  Matrix scratch_;
  Matrix transposed_gradient_;
};

}  // namespace driftline::nn

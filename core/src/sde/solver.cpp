#include "sde/solver.hpp"

#include <cmath>

#include "base/normals.hpp"
#include "sde/row_loops.hpp"

namespace driftline::sde {

Stretch::Stretch(double duration, double step) {
  // Rounding in the data's times must not add a step.
  constexpr double k_slack = 1e-4;
  const double steps = duration / step;
  whole = static_cast<int>(steps + k_slack);
  if (whole == 0 || steps - whole > k_slack) rest = duration - whole * step;
}

Solver::Solver(const Sde& sde)
    : sde_(sde), drift_(sde), drifts_(sde.shape.dimension), drift_grads_(sde.shape.dimension) {
  reset();
}

void Solver::reset(float* gradient) {
  gradient_ = gradient;
  drift_.reset(gradient);
  sigma_ = sde_.sigma();
  constant_noise_ = sde_.diffusion.constant();
  lengths_.clear();
  height_ = 0;
}

const float* Solver::draw_shocks(nn::Rows points, int count, base::Random& random) {
  const int dimension = sde_.shape.dimension;
  const std::size_t first = static_cast<std::size_t>(height_) * dimension;
  const std::size_t size = static_cast<std::size_t>(count) * dimension;
  // A row's last Float4 may reach past its end, where sigma is zero.
  if (shocks_.size() < first + size + nn::k_float4_size) {
    shocks_.resize(first + size + nn::k_float4_size);
  }
  base::fill_normals(random, {&shocks_[first], size});
  if (constant_noise_) return &shocks_[first];
  shock_slopes_.resize(shocks_.size());
  for (int row = 0; row < count; ++row) {
    for (int k = 0; k < dimension; ++k) {
      const std::size_t at = first + static_cast<std::size_t>(row) * dimension + k;
      const auto [factor, log_slope] = sde_.diffusion.level(k, points[row][k]);
      shocks_[at] *= factor;
      shock_slopes_[at] = shocks_[at] * log_slope;
    }
  }
  return &shocks_[first];
}

void Solver::step(nn::Rows points, int count, double time, double length, base::Random& random) {
  const int dimension = sde_.shape.dimension;
  const auto now = static_cast<float>(time);
  const auto dt = static_cast<float>(length);
  const nn::Rows drift = drift_.forward(points, count, &now);
  const float* shocks = draw_shocks(points, count, random);
  for_float4s(count, dimension, [=, root = std::sqrt(dt), sigma = sigma_.data()](int row, int k) {
    nn::store(points[row] + k,
              nn::load(points[row] + k) + dt * nn::load(drift[row] + k) +
                  root * nn::load(sigma + k) * nn::load(shocks + row * dimension + k));
  });
  if (gradient_ == nullptr) return;
  lengths_.push_back(dt);
  drifts_.grow(height_ + count);
  copy_rows(drift, count, dimension, drifts_.from(height_));
  height_ += count;
}

void Solver::advance(nn::Rows points, int count, double from, double to, base::Random& random) {
  const Stretch stretch(to - from, sde_.step);
  for (int i = 0; i < stretch.steps(); ++i) {
    step(points, count, from + i * sde_.step, i < stretch.whole ? sde_.step : stretch.rest, random);
  }
}

void Solver::diffusion_backward(nn::Rows grads, int count, float dt) {
  const int dimension = sde_.shape.dimension;
  const std::size_t first = static_cast<std::size_t>(height_) * dimension;
  float* log_sigma_grads = gradient_ + sde_.diffusion.log_sigma.offset;
  for (int k = 0; k < dimension; k += nn::k_float4_size) {
    const nn::Float4 size = std::sqrt(dt) * nn::load(&sigma_[k]);
    nn::Float4 sum{};
    for (int row = 0; row < count; ++row) {
      const std::size_t at = first + static_cast<std::size_t>(row) * dimension + k;
      const nn::Float4 grad = nn::load(grads[row] + k);
      sum += grad * nn::load(&shocks_[at]);
      if (constant_noise_) continue;
      nn::store(grads[row] + k, grad + grad * size * nn::load(&shock_slopes_[at]));
    }
    nn::store(log_sigma_grads + k, nn::load(log_sigma_grads + k) + size * sum);
  }
}

void Solver::backward(nn::Rows grads, int count, int steps, float kinetic_weight) {
  drift_grads_.grow(count);
  const nn::Rows drift_grads = drift_grads_.from(0);
  for (; steps > 0; --steps) {
    const float dt = lengths_.back();
    lengths_.pop_back();
    height_ -= count;
    const nn::Rows drift = drifts_.from(height_);
    for_float4s(count, sde_.shape.dimension, [=](int row, int k) {
      nn::store(drift_grads[row] + k,
                dt * (nn::load(grads[row] + k) + kinetic_weight * nn::load(drift[row] + k)));
    });
    diffusion_backward(grads, count, dt);
    drift_.backward(drift_grads, count, grads);
  }
}

}  // namespace driftline::sde

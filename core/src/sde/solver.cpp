#include "sde/solver.hpp"

#include <algorithm>
#include <cmath>

#include "sde/row_loops.hpp"

namespace driftline::sde {
namespace {

constexpr std::size_t k_noise_size = 1U << 16U;

// Drawing normal numbers would cost more than an affine drift does. So a step reads a run of them
// from a random place in this table, whose mean is 0 and variance 1 exactly.
const std::vector<float>& noise_table() {
  static const std::vector<float> table = [] {
    base::Random random(0);
    std::vector<float> values;
    double squares = 0;
    while (values.size() < k_noise_size) {
      const auto value = static_cast<float>(random.normal());
      values.insert(values.end(), {value, -value});
      squares += 2.0 * value * value;
    }
    const auto scale = static_cast<float>(std::sqrt(k_noise_size / squares));
    for (float& value : values) value *= scale;
    random.shuffle(values);
    for (int lane = 0; lane < nn::k_float4_size; ++lane) values.push_back(values[lane]);
    return values;
  }();
  return table;
}

nn::Float4 noise(const float* table, std::size_t start, int row, int k, int dimension) {
  return nn::load(table + (start + static_cast<std::size_t>(row) * dimension + k) % k_noise_size);
}

}  // namespace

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
  records_.clear();
  height_ = 0;
}

void Solver::step(nn::Rows points, int count, double time, double length, base::Random& random) {
  const int dimension = sde_.shape.dimension;
  const auto now = static_cast<float>(time);
  const auto dt = static_cast<float>(length);
  const std::size_t start = random.below(k_noise_size);
  const nn::Rows drift = drift_.forward(points, count, &now);
  for_float4s(count, dimension,
              [=, root = std::sqrt(dt), table = noise_table().data(), sigma = sigma_.data()](
                  int row, int k) {
                nn::store(points[row] + k,
                          nn::load(points[row] + k) + dt * nn::load(drift[row] + k) +
                              root * nn::load(sigma + k) * noise(table, start, row, k, dimension));
              });
  if (gradient_ == nullptr) return;
  records_.push_back({dt, start});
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

void Solver::backward(nn::Rows grads, int count, int steps, float kinetic_weight) {
  const int dimension = sde_.shape.dimension;
  const float* table = noise_table().data();
  float* log_sigma_grads = gradient_ + sde_.log_sigma.offset;
  drift_grads_.grow(count);
  const nn::Rows drift_grads = drift_grads_.from(0);
  for (; steps > 0; --steps) {
    const auto [dt, start] = records_.back();
    records_.pop_back();
    height_ -= count;
    const nn::Rows drift = drifts_.from(height_);
    for (int k = 0; k < dimension; k += nn::k_float4_size) {
      nn::Float4 sum{};
      for (int row = 0; row < count; ++row) {
        const nn::Float4 grad = nn::load(grads[row] + k);
        sum += grad * noise(table, start, row, k, dimension);
        nn::store(drift_grads[row] + k, dt * (grad + kinetic_weight * nn::load(drift[row] + k)));
      }
      nn::store(log_sigma_grads + k,
                nn::load(log_sigma_grads + k) + std::sqrt(dt) * nn::load(&sigma_[k]) * sum);
    }
    drift_.backward(drift_grads, count, grads);
  }
}

}  // namespace driftline::sde

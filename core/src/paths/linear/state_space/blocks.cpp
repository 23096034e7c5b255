#include "paths/linear/state_space/blocks.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <unsupported/Eigen/AutoDiff>

namespace driftline::paths::linear {
namespace {

constexpr int k_most_parameters = 5;
using Dual = Eigen::AutoDiffScalar<Eigen::Matrix<double, k_most_parameters, 1>>;

using std::cos, std::exp, std::sin, std::tanh;

template <class T>
using Parameters = std::array<T, k_most_parameters>;

// A by rows, and the entries 11, 12 and 22 of Q.
template <class T>
struct Entries {
  std::array<T, 4> a{T(0), T(0), T(0), T(0)};
  std::array<T, 3> q{T(0), T(0), T(0)};
};

template <class T>
T variance(const T& log_deviation) {
  return exp(2 * log_deviation);
}

template <class T>
std::array<T, 4> rotation(const T& angle, const T& damping) {
  const T c = damping * cos(angle);
  const T s = damping * sin(angle);
  return {c, s, T(-s), c};
}

template <class T>
std::array<T, 3> first_covariance(const Block& block, const Parameters<T>& p) {
  switch (block.kind) {
    case BlockKind::trend:
    case BlockKind::constants:
      return {variance(p[0]), T(exp(p[0] + p[1]) * tanh(p[2])), variance(p[1])};
    case BlockKind::damped_trend:
      return {T(0), T(0), variance(p[0])};
    case BlockKind::matern:
    case BlockKind::cycle:
      return {variance(p[0]), T(0), variance(p[0])};
    case BlockKind::decays:
      return {variance<T>(p[0] + p[2]), T(0), variance(p[3])};
    case BlockKind::harmonic:
      break;
  }
  const T amplitude = variance<T>(p[0] - p[1] * std::log(block.order));
  return {amplitude, T(0), amplitude};
}

template <class T>
Entries<T> damped_trend(const Parameters<T>& p, double gap) {
  const T length = exp(p[1]);
  const T x = gap / length;
  const T kept = exp(-x);
  const T reach = length * (1 - kept);
  const T v = variance(p[0]);
  // The closed form cancels to rounding errors over short gaps, where its series takes over.
  const T spread = x < 0.01 ? T(x * x * x * (2. / 3 - x / 2 + 7 * x * x / 30))
                            : T(2 * x - 3 + kept * (4 - kept));
  return {{T(1), reach, T(0), kept},
          {T(v * length * length * spread), T(v * reach * (1 - kept)), T(v * (1 - kept * kept))}};
}

// The second state is the derivative, scaled to have the variance of the first.
template <class T>
Entries<T> matern(const Parameters<T>& p, double gap) {
  const T x = std::numbers::sqrt3 * gap * exp(-p[1]);
  const T kept = exp(-x);
  const std::array<T, 4> a{T(kept * (1 + x)), T(kept * x), T(-kept * x), T(kept * (1 - x))};
  const T v = variance(p[0]);
  return {a,
          {T(v * (1 - a[0] * a[0] - a[1] * a[1])), T(-v * (a[0] * a[2] + a[1] * a[3])),
           T(v * (1 - a[2] * a[2] - a[3] * a[3]))}};
}

template <class T>
Entries<T> entries(const Block& block, const Parameters<T>& p, std::optional<double> maybe_gap) {
  if (!maybe_gap) return {.q = first_covariance(block, p)};
  const double gap = *maybe_gap;
  const double turn = 2 * std::numbers::pi * block.order * gap;
  switch (block.kind) {
    case BlockKind::trend:
      return {{T(1), T(gap), T(0), T(1)}, {T(variance(p[3]) * gap), T(0), T(0)}};
    case BlockKind::damped_trend:
      return damped_trend(p, gap);
    case BlockKind::matern:
      return matern(p, gap);
    case BlockKind::decays: {
      const T first = exp(-gap * exp(-p[1]));
      const T second = exp(-gap * exp(-p[4]));
      return {{first, T(0), T(0), second},
              {T(variance(p[0]) * (1 - first * first)), T(0),
               T(variance(p[3]) * (1 - second * second))}};
    }
    case BlockKind::constants:
      return {.a = {T(1), T(0), T(0), T(1)}};
    case BlockKind::cycle: {
      const T kept = exp(-gap * exp(-p[1]));
      const T noise = variance(p[0]) * (1 - kept * kept);
      return {rotation<T>(turn * exp(-p[2]), kept), {noise, T(0), noise}};
    }
    case BlockKind::harmonic:
      break;
  }
  const T noise = gap * variance<T>(p[2] - p[3] * std::log(block.order));
  return {rotation<T>(turn * exp(-p[4]), T(1)), {noise, T(0), noise}};
}

// A block with fewer parameters ignores the ones that follow its own.
std::span<const double> parameters_of(const Block& block, std::span<const double> all) {
  const std::span<const double> rest = all.subspan(block.first_parameter);
  return rest.first(std::min<std::size_t>(rest.size(), k_most_parameters));
}

}  // namespace

void Transition::set_zero(std::size_t blocks) {
  matrix.assign(blocks, Eigen::Matrix2d::Zero());
  noise.assign(blocks, Eigen::Matrix2d::Zero());
}

void compute_transition(std::span<const Block> blocks, std::span<const double> parameters,
                        std::optional<double> gap, Transition& transition) {
  transition.matrix.resize(blocks.size());
  transition.noise.resize(blocks.size());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    Parameters<double> own{};
    std::ranges::copy(parameters_of(blocks[b], parameters), own.begin());
    const auto [a, q] = entries(blocks[b], own, gap);
    transition.matrix[b] << a[0], a[1], a[2], a[3];
    transition.noise[b] << q[0], q[1], q[1], q[2];
  }
}

void transition_backward(std::span<const Block> blocks, std::span<const double> parameters,
                         std::optional<double> gap, const Transition& grad,
                         std::span<double> gradient) {
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const std::span<const double> values = parameters_of(blocks[b], parameters);
    const int count = static_cast<int>(values.size());
    Parameters<Dual> own;
    for (int i = 0; i < k_most_parameters; ++i) {
      own[i] = Dual(i < count ? values[i] : 0, k_most_parameters, i);
    }
    const auto [a, q] = entries(blocks[b], own, gap);
    const Eigen::Matrix2d& in_a = grad.matrix[b];
    const Eigen::Matrix2d& in_q = grad.noise[b];
    const Dual sum = in_a(0, 0) * a[0] + in_a(0, 1) * a[1] + in_a(1, 0) * a[2] + in_a(1, 1) * a[3] +
                     in_q(0, 0) * q[0] + (in_q(0, 1) + in_q(1, 0)) * q[1] + in_q(1, 1) * q[2];
    for (int i = 0; i < count; ++i) gradient[blocks[b].first_parameter + i] += sum.derivatives()[i];
  }
}

}  // namespace driftline::paths::linear

#pragma once

#include <array>
#include <cmath>

namespace driftline::simulation {

template <std::size_t N>
using Point = std::array<double, N>;

template <std::size_t N, class Field>
Point<N> rk4_step(const Point<N>& x, double dt, Field field) {
  const auto moved = [&](const Point<N>& slope, double by) {
    Point<N> to{};
    for (std::size_t i = 0; i < N; ++i) to[i] = x[i] + by * slope[i];
    return to;
  };
  const Point<N> k1 = field(x);
  const Point<N> k2 = field(moved(k1, dt / 2));
  const Point<N> k3 = field(moved(k2, dt / 2));
  Point<N> sum = field(moved(k3, dt));
  for (std::size_t i = 0; i < N; ++i) sum[i] += k1[i] + 2 * (k2[i] + k3[i]);
  return moved(sum, dt / 6);
}

inline constexpr double k_gravity = 9.81;

// Hamilton's equations of a double pendulum with unit masses and lengths, in angles and momenta.
inline Point<4> pendulum_field(const Point<4>& x) {
  const auto [angle1, angle2, p1, p2] = x;
  const double sine = std::sin(angle1 - angle2);
  const double cosine = std::cos(angle1 - angle2);
  const double inertia = 1 + sine * sine;
  const double kinetic = p1 * p1 - 2 * p1 * p2 * cosine + 2 * p2 * p2;
  const double coupling = (p1 * p2 - kinetic * cosine / inertia) * sine / inertia;
  return {(p1 - p2 * cosine) / inertia, (2 * p2 - p1 * cosine) / inertia,
          -2 * k_gravity * std::sin(angle1) - coupling, -k_gravity * std::sin(angle2) + coupling};
}

inline Point<3> lorenz_field(const Point<3>& p) {
  const auto [x, y, z] = p;
  return {10 * (y - x), x * (28 - z) - y, x * y - 8.0 / 3 * z};
}

}  // namespace driftline::simulation

#include <algorithm>
#include <functional>
#include <numbers>

#include "base/errors.hpp"
#include "systems/dynamics.hpp"
#include "systems/path_system.hpp"

namespace driftline::simulation {
namespace {

// A system whose future depends on its present alone. Noise enters linearly, with a drift that is
// affine, so stepping without noise gives the exact mean.
template <std::size_t N>
class MarkovSystem final : public PathSystem {
 public:
  using Start = std::function<Point<N>(base::Random&)>;
  using Step = std::function<Point<N>(const Point<N>& x, double time, double dt, double noise)>;

  MarkovSystem(SystemInfo info, Start start, Step step)
      : PathSystem(std::move(info)), start_(std::move(start)), step_(std::move(step)) {}

  void sample(std::span<const double> start, std::span<const int> steps, base::Random& random,
              std::vector<double>& values) const override {
    Point<N> x = start_(random);
    std::copy(start.begin(), start.end(), x.begin());
    const double dt = info().step;
    int taken = 0;
    for (const int wanted : steps) {
      for (; taken < wanted; ++taken) x = step_(x, taken * dt, dt, std::sqrt(dt) * random.normal());
      values.insert(values.end(), x.begin(), x.end());
    }
  }

  void expect(const History& history, std::span<const double> times,
              std::vector<double>& values) const override {
    const double dt = info().step;
    const double slack = 1e-9 * dt;
    Point<N> x{};
    double from = 0;
    int taken = 0;
    std::size_t row = 0;
    for (const double time : times) {
      for (; row < history.times.size() && history.times[row] <= time + slack; ++row) {
        std::copy_n(history.values.begin() + row * N, N, x.begin());
        if (std::any_of(x.begin(), x.end(), [](double value) { return std::isnan(value); })) {
          base::refuse_table("the exact answer of " + info().name +
                             " needs every coordinate of a row");
        }
        from = history.times[row];
        taken = 0;
      }
      for (; from + (taken + 1) * dt <= time + slack; ++taken) {
        x = step_(x, from + taken * dt, dt, 0);
      }
      const double now = from + taken * dt;
      const Point<N> there = time - now > slack ? step_(x, now, time - now, 0) : x;
      values.insert(values.end(), there.begin(), there.end());
    }
  }

 private:
  Start start_;
  Step step_;
};

Point<4> pendulum_start(base::Random& random) {
  const double angle = std::numbers::pi + 0.2 * random.normal();
  return {angle, angle, 0, 0};
}

Point<3> lorenz_start(base::Random& random) {
  Point<3> x{8 * random.normal(), 8 * random.normal(), 24 + 8 * random.normal()};
  for (int i = 0; i < 500; ++i) x = rk4_step(x, 0.02, lorenz_field);  // onto the attractor
  return x;
}

Point<1> start_at_one(base::Random& /*random*/) { return {1}; }

MarkovSystem<1> growth(const char* name, const char* description, double season) {
  return {{name, Kind::paths, description, {"x"}, 0.01},
          start_at_one,
          [season](const Point<1>& x, double time, double dt, double noise) {
            const double rate = 2 * (1 + season * std::sin(2 * std::numbers::pi * time));
            return Point<1>{x[0] * (1 + rate * dt + 0.3 * noise)};
          }};
}

// dX = (X - X^3) dt + 0.6 dW. Its rows lie far apart, so that a path of 100 changes wells a few
// times, and each takes many steps of Heun's method.
class DoubleWell final : public PathSystem {
 public:
  DoubleWell()
      : PathSystem({"double-well",
                    Kind::paths,
                    "A particle that noise knocks between two wells, at -1 and 1",
                    {"x"},
                    0.2}) {}

  void sample(std::span<const double> start, std::span<const int> steps, base::Random& random,
              std::vector<double>& values) const override {
    constexpr int k_substeps = 20;
    const double dt = info().step / k_substeps;
    const auto drift = [](double x) { return x - x * x * x; };
    double x = start.empty() ? 3 * random.uniform() - 1.5 : start[0];
    int taken = 0;
    for (const int wanted : steps) {
      for (; taken < wanted * k_substeps; ++taken) {
        const double shaken = x + 0.6 * std::sqrt(dt) * random.normal();
        x = shaken + dt / 2 * (drift(x) + drift(shaken + dt * drift(x)));
      }
      values.push_back(x);
    }
  }

  void expect(const History& /*history*/, std::span<const double> /*times*/,
              std::vector<double>& /*values*/) const override {
    base::refuse_option("double-well has no exact answer, as its mean has no closed form");
  }
};

}  // namespace

const std::vector<const PathSystem*>& markov_systems() {
  static const MarkovSystem<4> pendulum(
      {"pendulum",
       Kind::paths,
       "A chaotic double pendulum, let go near the top",
       {"angle1", "angle2", "momentum1", "momentum2"},
       0.025},
      pendulum_start,
      [](const Point<4>& x, double, double dt, double) { return rk4_step(x, dt, pendulum_field); });
  static const MarkovSystem<3> lorenz(
      {"lorenz", Kind::paths, "Lorenz's chaotic model of convection", {"x", "y", "z"}, 0.02},
      lorenz_start,
      [](const Point<3>& x, double, double dt, double) { return rk4_step(x, dt, lorenz_field); });
  static const MarkovSystem<1> gbm = growth("gbm", "Geometric Brownian motion", 0);
  static const MarkovSystem<1> seasonal =
      growth("gbm-seasonal", "Geometric Brownian motion whose growth follows a season", 1);
  static const MarkovSystem<1> ou(
      {"ou", Kind::paths, "An Ornstein-Uhlenbeck process, drawn from 1 towards 4", {"x"}, 0.01},
      start_at_one, [](const Point<1>& x, double, double dt, double noise) {
        return Point<1>{x[0] - 2 * (x[0] - 4) * dt + 0.3 * noise};
      });
  static const MarkovSystem<1> cir(
      {"cir",
       Kind::paths,
       "A Cox-Ingersoll-Ross process, drawn from 2 towards 1, whose noise grows with its root",
       {"x"},
       0.01},
      [](base::Random&) { return Point<1>{2}; },
      [](const Point<1>& x, double, double dt, double noise) {
        return Point<1>{x[0] - 2 * (x[0] - 1) * dt + 0.8 * std::sqrt(std::max(x[0], 0.0)) * noise};
      });
  static const DoubleWell double_well;
  static const std::vector<const PathSystem*> all{&pendulum, &gbm, &seasonal,   &lorenz,
                                                  &ou,       &cir, &double_well};
  return all;
}

}  // namespace driftline::simulation

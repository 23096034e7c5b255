#include <gtest/gtest.h>

#include <cmath>

#include "driftline/driftline.hpp"
#include "systems/dynamics.hpp"

namespace driftline::simulation {
namespace {

// From the bobs' velocities, and not from the Hamiltonian that the field comes from.
double pendulum_energy(const Point<4>& x) {
  const Point<4> rate = pendulum_field(x);
  const double kinetic =
      rate[0] * rate[0] + rate[1] * rate[1] / 2 + rate[0] * rate[1] * std::cos(x[0] - x[1]);
  return kinetic - k_gravity * (2 * std::cos(x[0]) + std::cos(x[1]));
}

Point<4> swing(double time, int steps) {
  Point<4> x{2.9, 2.9, 0, 0};
  for (int i = 0; i < steps; ++i) x = rk4_step(x, time / steps, pendulum_field);
  return x;
}

TEST(Pendulum, KeepsItsEnergy) {
  EXPECT_NEAR(pendulum_energy(swing(2.5, 2500)), pendulum_energy(swing(0, 0)), 1e-5);
}

TEST(Pendulum, Rk4IsOfFourthOrder) {
  const double exact = swing(1, 4096)[1];
  const double ratio = (swing(1, 64)[1] - exact) / (swing(1, 128)[1] - exact);
  EXPECT_NEAR(std::log2(ratio), 4, 0.25);
}

double exact(const char* system, const char* csv, double time, std::size_t coordinate = 0) {
  return truth(system, read_csv(csv), std::vector{time}).columns[2 + coordinate].cells[0];
}

TEST(Truth, MatchesClosedForms) {
  EXPECT_NEAR(exact("gbm", "id,time,x\n0,0,1\n0,0.5,3\n", 1), 3 * std::pow(1.02, 50), 1e-9);
  EXPECT_NEAR(exact("gbm", "id,time,x\n0,0,1\n0,0.5,3\n", 0.3), std::pow(1.02, 30), 1e-9);
  EXPECT_NEAR(exact("ou", "id,time,x\n0,0,1\n", 0.2), 4 - 3 * std::pow(0.98, 20), 1e-9);
  EXPECT_NEAR(exact("cir", "id,time,x\n0,0,2\n", 0.2), 1 + std::pow(0.98, 20), 1e-9);
  EXPECT_THROW(exact("double-well", "id,time,x\n0,0,1\n", 0.2), Error);
  EXPECT_NEAR(exact("noisy-bm", "id,time,x\n0,0,0\n0,0.5,3\n", 1), 3 * 0.5 / 0.75, 1e-9);
  EXPECT_NEAR(exact("paired-bm", "id,time,x,y\n0,0,0,0\n0,0.5,2,\n", 0.7, 1), 1.8, 1e-9);
  EXPECT_NEAR(exact("fbm", "id,time,x\n0,0,0\n0,0.5,2\n", 1), 1 / std::pow(0.5, 0.1), 1e-9);
}

// The exact mean leaves an error that no function of the past can predict: not 1, nor itself.
TEST(Truth, LeavesErrorsThatThePastCannotPredict) {
  for (const char* system : {"gbm", "gbm-seasonal", "ou", "cir", "noisy-bm", "paired-bm", "fbm"}) {
    const Table data =
        simulate(system, {.count = 1500, .observe = 1, .times = "0,0.1,0.3,0.4,0.8"});
    const Table means = truth(system, data, std::vector{0.8}, 0.4);
    for (const bool weighted : {false, true}) {
      double sum = 0;
      double squares = 0;
      for (std::size_t path = 0; path < 1500; ++path) {
        const double mean = means.columns[2].cells[path];
        const double term = (data.columns[2].cells[5 * path + 4] - mean) * (weighted ? mean : 1);
        if (std::isnan(term)) continue;
        sum += term;
        squares += term * term;
      }
      EXPECT_LT(std::abs(sum), 3.5 * std::sqrt(squares)) << system;
    }
  }
}

TEST(Simulate, TheDoubleWellSettlesIntoItsBoltzmannDistribution) {
  double mass = 0;
  double second_moment = 0;
  for (int i = -300; i <= 300; ++i) {
    const double square = 1e-4 * i * i;
    const double density = std::exp((square - square * square / 2) / 0.36);
    mass += density;
    second_moment += square * density;
  }
  const Table data = simulate("double-well", {.count = 10, .observe = 1, .times = "4:400:1"});
  const std::vector<double>& x = data.columns[2].cells;
  double squares = 0;
  for (const double value : x) squares += value * value;
  EXPECT_NEAR(squares / static_cast<double>(x.size()), second_moment / mass, 0.03);
}

TEST(Simulate, ShowsTheSamePathsAtAnyRateOfObservation) {
  const Table all = simulate("lorenz", {.count = 3, .observe = 1, .seed = 4});
  const Table some = simulate("lorenz", {.count = 3, .seed = 4});
  const Table means = truth("lorenz", some, "0:2:0.02", 0.0);
  ASSERT_LT(some.columns[0].cells.size(), 60U);
  for (std::size_t row = 0; row < 303; ++row) {
    ASSERT_NEAR(means.columns[4].cells[row], all.columns[4].cells[row], 1e-9);
  }
}

TEST(Simulate, NamesWhatIsWrong) {
  EXPECT_THROW((void)simulate("pendulums"), Error);
  EXPECT_THROW((void)simulate("gbm", {.count = 0}), Error);
  EXPECT_THROW((void)simulate("gbm", {.times = "0,0.005"}), Error);
  EXPECT_THROW((void)simulate("pendulum", {.start = {1, 2}}), Error);
  EXPECT_THROW((void)simulate("gbm", {.count = 2'000'000'000}), Error);
}

}  // namespace
}  // namespace driftline::simulation

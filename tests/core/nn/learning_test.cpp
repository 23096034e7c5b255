#include <gtest/gtest.h>

#include <limits>
#include <stdexcept>

#include "gradient_check.hpp"
#include "nn/optimiser.hpp"
#include "nn/tape.hpp"

namespace driftline::nn {
namespace {

// Fits x - y from the nearly equal inputs x and y, which is badly conditioned.
struct Problem {
  explicit Problem(const std::vector<int>& sizes) : network(parameters.add("net", sizes)) {
    base::Random random(1);
    parameters.initialise(network, random);
    gradient.resize(parameters.values().size());
  }

  // Several pushes, and more rows than one flush takes.
  double run(float* into, float dropout = 0) {
    constexpr int k_pushes = 5;
    constexpr int k_rows = 37;
    Tape tape(network, parameters);
    tape.reset(into, dropout, 3);
    base::Random random(2);
    std::vector<float> errors;
    double loss = 0;
    for (int push = 0; push < k_pushes; ++push) {
      const Rows input = tape.push(k_rows);
      for (int r = 0; r < k_rows; ++r) {
        input[r][0] = static_cast<float>(random.normal());
        input[r][1] = input[r][0] + static_cast<float>(0.03 * random.normal());
      }
      const Rows output = tape.forward();
      for (int r = 0; r < k_rows; ++r) {
        errors.push_back(output[r][0] - 10 * (input[r][0] - input[r][1]));
        loss += errors.back() * errors.back() / (k_pushes * k_rows);
      }
    }
    for (int push = k_pushes; into != nullptr && push-- > 0;) {
      const Rows grad = tape.pop(k_rows);
      for (int r = 0; r < k_rows; ++r) {
        grad[r][0] = 2 * errors[push * k_rows + r] / (k_pushes * k_rows);
      }
      tape.backward(0);
    }
    tape.flush();
    return loss;
  }

  double train(bool soap, int steps) {
    Optimiser optimiser(parameters, {.soap = soap});
    base::Executor threads(2);
    for (int step = 0; step < steps; ++step) {
      run(gradient.data());
      optimiser.step({&gradient, 1}, 0.03 * (steps - step) / steps, threads);
    }
    return run(nullptr);
  }

  Parameters parameters;
  Network network;
  Floats gradient;
};

TEST(Tape, GradientMatchesFiniteDifferences) {
  for (const float dropout : {0.F, 0.25F}) {
    Problem problem({2, 7, 5, 1});
    problem.run(problem.gradient.data(), dropout);
    expect_gradient(problem.parameters, problem.gradient,
                    [&] { return problem.run(nullptr, dropout); });
  }
}

TEST(Optimiser, AdamsFirstStepIsTheRateAgainstTheSign) {
  Problem problem({2, 1});
  const Floats before = problem.parameters.values();
  problem.gradient[0] = 5;
  Optimiser optimiser(problem.parameters, {.soap = false});
  base::Executor threads(1);
  ASSERT_TRUE(optimiser.step({&problem.gradient, 1}, 0.1, threads));
  EXPECT_NEAR(problem.parameters.values()[0], before[0] - 0.1, 1e-6);
}

TEST(Optimiser, SoapBeatsAdamWhenInputsAreCorrelated) {
  const double adam = Problem({2, 16, 1}).train(false, 150);
  const double soap = Problem({2, 16, 1}).train(true, 150);
  EXPECT_LT(soap, adam / 10);
}

TEST(Optimiser, RefusesAGradientThatIsNotFinite) {
  Problem problem({2, 3, 1});
  const Floats before = problem.parameters.values();
  problem.gradient[1] = std::numeric_limits<float>::quiet_NaN();
  Optimiser optimiser(problem.parameters, {});
  base::Executor threads(1);
  EXPECT_FALSE(optimiser.step({&problem.gradient, 1}, 0.1, threads));
  EXPECT_EQ(problem.parameters.values(), before);
}

}  // namespace
}  // namespace driftline::nn

#include "experiments/baselines/flow_matching.hpp"

#include <algorithm>

#include "experiments/baselines/clouds.hpp"
#include "nn/optimiser.hpp"
#include "nn/tape.hpp"
#include "transport/assignment.hpp"

namespace driftline::experiments {
namespace {

constexpr int k_batch = 128;
constexpr int k_solver_steps = 100;
constexpr double k_blur = 0.1;
constexpr double k_rate = 1e-3;

// Regresses the velocity on the straight lines between optimally paired points.
void learn(const Table& train, const nn::Network& network, nn::Parameters& parameters,
           base::Random& random, int iterations) {
  const std::vector<Cloud> snapshots = clouds_of(train);
  const int dimension = network.outputs();
  nn::Optimiser adam(parameters, {.soap = false, .beta1 = 0.9F, .beta2 = 0.999F});
  nn::Floats gradient(parameters.values().size());
  nn::Tape tape(network, parameters);
  base::Executor alone(1);
  transport::Assignment assignment;
  nn::Matrix starts(dimension, k_batch), ends(dimension, k_batch);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const auto& [from, early] = snapshots[iteration % (snapshots.size() - 1)];
    const auto& [to, late] = snapshots[iteration % (snapshots.size() - 1) + 1];
    draw_points(early, k_batch, random, starts.from(0));
    draw_points(late, k_batch, random, ends.from(0));
    const auto partners =
        assignment.match(starts[0], ends[0], k_batch, dimension, static_cast<int>(starts.stride()));
    const auto change = [&](int i, int k) { return ends[partners[i]][k] - starts[i][k]; };
    tape.reset(gradient.data());
    const nn::Rows inputs = tape.push(k_batch);
    for (int i = 0; i < k_batch; ++i) {
      const double share = random.uniform();
      for (int k = 0; k < dimension; ++k) {
        inputs[i][k] = starts[i][k] + share * change(i, k) + k_blur * random.normal();
      }
      inputs[i][dimension] = from + share * (to - from);
    }
    const nn::Rows velocities = tape.forward();
    const nn::Rows grads = tape.pop(k_batch);
    for (int i = 0; i < k_batch; ++i) {
      for (int k = 0; k < dimension; ++k) {
        grads[i][k] = (velocities[i][k] - change(i, k) / (to - from)) / k_batch;
      }
    }
    tape.backward(0);
    tape.flush();
    adam.step({&gradient, 1}, k_rate, alone);
  }
}

}  // namespace

Table flow_match(const Table& train, const Table& start, double to, std::uint64_t seed,
                 int iterations) {
  const int dimension = static_cast<int>(train.columns.size()) - 1;
  nn::Parameters parameters;
  const nn::Network network = parameters.add("velocity", {dimension + 1, 64, 64, 64, dimension});
  base::Random random(seed);
  parameters.initialise(network, random);
  learn(train, network, parameters, random, iterations);

  Table moved = start;
  std::vector<double>& times = moved.columns.front().cells;
  const auto count = static_cast<int>(times.size());
  const double step = (to - times.front()) / k_solver_steps;
  nn::Tape tape(network, parameters);
  for (int taken = 0; taken < k_solver_steps; ++taken) {
    const nn::Rows inputs = tape.push(count);
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < dimension; ++k) inputs[i][k] = moved.columns[k + 1].cells[i];
      inputs[i][dimension] = times[i] + taken * step;
    }
    const nn::Rows velocities = tape.forward();
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < dimension; ++k) moved.columns[k + 1].cells[i] += step * velocities[i][k];
    }
  }
  std::ranges::fill(times, to);
  return moved;
}

}  // namespace driftline::experiments

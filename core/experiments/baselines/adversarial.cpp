#include "experiments/baselines/adversarial.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <ranges>

#include "experiments/baselines/clouds.hpp"
#include "nn/optimiser.hpp"
#include "nn/tape.hpp"
#include "snapshots/weak_form/critic.hpp"
#include "training/schedule.hpp"

namespace driftline::experiments {
namespace {

constexpr int k_points = 128;
constexpr int k_width = 64;
constexpr int k_critic_steps = 4;
constexpr int k_steps_a_span = 16;
constexpr double k_generator_rate = 1e-3;
constexpr double k_critic_rate = 3e-3;
constexpr nn::OptimiserSettings k_adam{.soap = false, .beta1 = 0.5F, .beta2 = 0.99F};

// Both generators are chains of stages, each of which adds a network's output to the points.
// Values are standardised, and time is in spans of the training table.
class Chain {
 public:
  Chain(Generator generator, int dimension, base::Random& random)
      : generator_(generator), d_(dimension) {
    // Each part lists whether it sees the point, fresh noise and the times.
    parts_ = {{true, true, true}};
    if (generator == Generator::legend) parts_ = {{true, true}, {true}, {false, true}, {true}};
    for (Part& part : parts_) {
      const int inputs = (part.point ? d_ : 0) + (part.noise ? d_ : 0) + (part.times ? 2 : 0);
      part.network = parameters.add(
          "part", part.point ? std::vector{inputs, k_width, k_width, d_} : std::vector{d_, d_});
      parameters.initialise(part.network, random, 0.1F);
    }
    for (const Part& part : parts_) tapes_.emplace_back(part.network, parameters);
  }

  void move(nn::Rows points, int count, float from, float lead, base::Random& random,
            float* gradient) {
    plan(lead);
    for (nn::Tape& tape : tapes_) tape.reset(gradient);
    for (const auto& [index, scale] : stages_) {
      const Part& part = parts_[index];
      const nn::Rows inputs = tapes_[index].push(count);
      for (int i = 0; i < count; ++i) {
        float* to = std::copy_n(points[i], part.point ? d_ : 0, inputs[i]);
        to = std::generate_n(to, part.noise ? d_ : 0, [&] { return random.normal(); });
        if (part.times) std::ranges::copy(std::array{from, lead}, to);
      }
      add(points, scale, tapes_[index].forward(), count);
    }
  }

  // Takes the gradient in the moved points back through the last move.
  void backward(nn::Rows grads, int count) {
    for (const auto& [index, scale] : std::views::reverse(stages_)) {
      add(tapes_[index].pop(count), scale, grads, count);
      const nn::Rows before = tapes_[index].backward(parts_[index].point ? d_ : 0);
      if (parts_[index].point) add(grads, 1, before, count);
    }
    for (nn::Tape& tape : tapes_) tape.flush();
  }

  nn::Parameters parameters;

 private:
  enum : std::uint8_t { k_encoder, k_drift, k_diffusion, k_emission };

  struct Part {
    bool point = false, noise = false, times = false;
    nn::Network network;
  };

  void plan(float lead) {
    // The network's move is zero at no lead, and stays bounded past the training times.
    stages_ = {{0, generator_ == Generator::nn ? 2 * std::tanh(lead) : 1}};
    if (generator_ == Generator::nn) return;
    const auto steps = static_cast<int>(std::ceil(lead * k_steps_a_span));
    for (int i = 0; i < steps; ++i) {
      const float step = lead / static_cast<float>(steps);
      stages_.insert(stages_.end(), {{k_drift, 2 * step}, {k_diffusion, std::sqrt(step)}});
    }
    stages_.emplace_back(k_emission, 1);
  }

  void add(nn::Rows to, float scale, nn::Rows rows, int count) const {
    for (int i = 0; i < count; ++i) {
      for (int k = 0; k < d_; ++k) to[i][k] += scale * rows[i][k];
    }
  }

  Generator generator_;
  int d_;
  std::vector<Part> parts_;
  std::vector<nn::Tape> tapes_;
  std::vector<std::pair<int, float>> stages_;  // Each is a part, and the factor of its output.
};

// This is the weak form's critic, for one snapshot.
class Judge {
 public:
  Judge(const transport::Sample& observed, base::Random& random)
      : observed_(observed),
        d_(static_cast<int>(observed.dimension)),
        critic_(d_, random),
        adam_(critic_.raw, k_adam),
        tape_(critic_.network, critic_.weights),
        gradient_(critic_.raw.values().size()),
        real_(d_, k_points) {
    const double gain = 2 * std::sqrt(d_) / std::max(transport::spread(observed), 1e-3);
    for (int k = 0; k < d_; ++k) {
      const std::vector<double> values = observed.coordinate(k);
      critic_.centre[k] =
          static_cast<float>(std::reduce(values.begin(), values.end()) / std::ssize(values));
      critic_.gain[k] = static_cast<float>(gain);
    }
  }

  // Learns to tell these points from the observed ones. Returns the distance's gradient in them.
  nn::Rows judge(nn::Rows points, double rate, base::Random& random, base::Executor& executor) {
    for (int step = 0; step < k_critic_steps; ++step) {
      draw_points(observed_, k_points, random, real_.from(0));
      differentiate(real_.from(0), 1, 0);
      differentiate(points, -1, 0);
      critic_.pull_back(gradient_);
      adam_.step({&gradient_, 1}, rate, executor);
      critic_.normalise();
    }
    const nn::Rows grads = differentiate(points, 1, d_);
    std::ranges::fill(gradient_, 0.F);
    return grads;
  }

 private:
  nn::Rows differentiate(nn::Rows points, float sign, int columns) {
    tape_.reset(gradient_.data());
    critic_.look(points, k_points, tape_.push(k_points));
    tape_.forward();
    const nn::Rows grads = tape_.pop(k_points);
    for (int i = 0; i < k_points; ++i) grads[i][0] = sign / k_points;
    const nn::Rows inputs = tape_.backward(columns);
    tape_.flush();
    return inputs;
  }

  const transport::Sample& observed_;
  int d_;
  snapshots::Critic critic_;
  nn::Optimiser adam_;
  nn::Tape tape_;
  nn::Floats gradient_;
  nn::Matrix real_;
};

// A critic serves one pair of snapshots, since each start gives the generator another error.
void learn_pairs(Chain& chain, const std::vector<Cloud>& clouds, bool reconstructs,
                 base::Random& random, int iterations) {
  std::vector<std::pair<const Cloud*, const Cloud*>> pairs;
  std::deque<Judge> judges;
  for (const Cloud& from : clouds) {
    for (const Cloud& to : clouds) {
      if (to.time < from.time || (&to == &from && !reconstructs)) continue;
      pairs.emplace_back(&from, &to);
      judges.emplace_back(to.points, random);
    }
  }
  nn::Optimiser adam(chain.parameters, k_adam);
  nn::Floats gradient(chain.parameters.values().size());
  nn::Matrix points(static_cast<int>(clouds.front().points.dimension), k_points);
  base::Executor alone(1);
  for (int iteration = 0; iteration < iterations; ++iteration) {
    const double share = training::rate_share(iteration, iterations);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      const auto [from, to] = pairs[i];
      draw_points(from->points, k_points, random, points.from(0));
      chain.move(points.from(0), k_points, static_cast<float>(from->time),
                 static_cast<float>(to->time - from->time), random, gradient.data());
      chain.backward(judges[i].judge(points.from(0), k_critic_rate, random, alone), k_points);
    }
    adam.step({&gradient, 1}, k_generator_rate * share, alone);
  }
}

}  // namespace

std::vector<Table> generate(Generator generator, const Table& train, const Table& start,
                            const std::vector<double>& times, std::uint64_t seed, int iterations) {
  const auto [first, last] = std::ranges::minmax(train.columns.front().cells);
  std::vector<double> centre{first}, scale{last - first};
  for (const Column& column : std::span(train.columns).subspan(1)) {
    centre.push_back(std::reduce(column.cells.begin(), column.cells.end()) /
                     std::ssize(column.cells));
    scale.push_back(std::max(transport::spread({1, column.cells}), 1e-12));
  }
  const auto standardised = [&](Table table) {
    for (std::size_t c = 0; c < centre.size(); ++c) {
      for (double& cell : table.columns[c].cells) cell = (cell - centre[c]) / scale[c];
    }
    return clouds_of(table);
  };

  const int d = static_cast<int>(centre.size()) - 1;
  base::Random random(seed);
  Chain chain(generator, d, random);
  learn_pairs(chain, standardised(train), generator == Generator::legend, random, iterations);

  const Cloud origin = standardised(start).front();
  const auto count = static_cast<int>(origin.points.size());
  std::vector<Table> forecasts;
  for (const double time : times) {
    nn::Matrix points(d, count);
    for (int i = 0; i < count; ++i) std::ranges::copy(origin.points.point(i), points[i]);
    const double lead = (time - first) / scale[0] - origin.time;
    chain.move(points.from(0), count, static_cast<float>(origin.time), static_cast<float>(lead),
               random, nullptr);
    Table& moved = forecasts.emplace_back(start);
    std::ranges::fill(moved.columns.front().cells, time);
    for (int k = 0; k < d; ++k) {
      for (int i = 0; i < count; ++i) {
        moved.columns[k + 1].cells[i] = centre[k + 1] + scale[k + 1] * points[i][k];
      }
    }
  }
  return forecasts;
}

}  // namespace driftline::experiments

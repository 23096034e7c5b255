#pragma once

#include <span>
#include <vector>

#include "base/state.hpp"
#include "nn/network.hpp"

namespace driftline::snapshots {

// A test function with a Lipschitz constant of 1: a tanh network, each of whose layers is divided
// by its largest singular value (Miyato et al. 2018).
class Critic {
 public:
  static constexpr int k_width = 32;
  static constexpr int k_hidden_layers = 3;

  Critic(int dimension, base::Random& random);

  // Updates `weights` after a change to `raw`, by rounds of power iteration.
  void normalise(int rounds = 1);

  // Turns a gradient in `weights` into the gradient in `raw`.
  void pull_back(nn::Floats& gradient) const;

  [[nodiscard]] base::StateViews state();

  // Writes the network's inputs for these points.
  void look(nn::Rows points, int count, nn::Rows inputs) const;

  // The network sees (x - centre) * gain. Its layers cannot bend on a scale below 1, so this is
  // what lets it see the shape of a narrow cloud.
  nn::Floats centre, gain;
  nn::Network network;
  nn::Parameters raw;      // The optimiser trains these.
  nn::Parameters weights;  // Their spectrally normalised copy is evaluated.

 private:
  struct Singular {
    nn::Floats left;
    nn::Floats right;
    float value = 1;
  };
  std::vector<Singular> singulars_;
};

}  // namespace driftline::snapshots

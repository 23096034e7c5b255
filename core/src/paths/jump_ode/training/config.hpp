#pragma once

#include "nn/optimiser.hpp"
#include "paths/jump_ode/model/jump_ode.hpp"
#include "training/training_loop.hpp"

namespace driftline::paths {

// Every choice about a fit: the user's options, then the preset's, then what the data suggest.
struct TrainingConfig {
  Shape shape;
  Timing timing;
  bool scaled = true;

  bool windowed = false;       // training cuts windows out of long series, and there is no clock
  bool split_in_time = false;  // too few paths to hold any out: their last stretches validate
  double holdout = 0;

  Skipping skipping = Skipping::mixed;
  double far_share = 0;  // of mixed windows that look a whole horizon ahead from the first step
  double keep = 1;
  double skip_time = 0;  // in steps

  std::uint64_t seed = 0;
  Loss loss = Loss::squared;
  float dropout = 0;
  float adjoint_decay = 0;
  nn::OptimiserSettings optimiser;
  double learning_rate = 0;
  bool annealed = true;  // the rate falls and the weights are averaged, unlike in the paper
  int first_batch = 0;
  int last_batch = 0;
  training::TrainingPlan plan;

  // Small batches learn fastest at first, and large ones settle best at the end.
  [[nodiscard]] int batch(int step) const;
  [[nodiscard]] std::uint64_t windows_before(int step) const;
};

[[nodiscard]] TrainingConfig choose_config(const table::Dataset& data, Options options);

}  // namespace driftline::paths

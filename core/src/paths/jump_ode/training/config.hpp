#pragma once

#include "nn/optimiser.hpp"
#include "paths/data_stats.hpp"
#include "paths/jump_ode/model/jump_ode.hpp"
#include "training/training_loop.hpp"

namespace driftline::paths::jump_ode {

// Shards this small cost the kernels under 1%, and let the first batches use four cores.
inline constexpr int k_fewest_shard_paths = 8;

// This holds every choice about a network's training. The user's options come first, then the
// preset's, and then what the data suggest.
struct TrainingConfig {
  Shape shape;
  Timing timing;
  bool scaled = true;
  bool windowed = false;  // Training cuts windows out of long series, and the model has no clock.

  Skipping skipping = Skipping::mixed;
  double start_share = 0;  // This share of whole paths is seen only at its first row.
  double far_share = 0;    // This share of windows looks a whole horizon ahead from the start.
  double keep = 1;       // With fixed skipping, this is the chance that an observation is an input.
  double skip_time = 0;  // With exponential skipping, this is the mean in solver steps.

  std::uint64_t seed = 0;
  std::optional<base::State> start_weights;  // Without them, the weights start at random.
  Loss loss = Loss::squared;
  float dropout = 0;
  double most_adjoint_decay = 0;  // The adjoint loses at most this share in a solver step.
  int band_stride = 1;
  nn::OptimiserSettings optimiser;
  double learning_rate = 0;
  bool annealed = true;  // The rate falls and the weights are averaged, unlike in the paper.
  int first_batch = 0;
  int last_batch = 0;
  int epochs = 0;  // It is 0 if the training is sized in iterations.
  training::TrainingPlan plan;

  // With increasing skipping, returns the chance that an observation is an input.
  [[nodiscard]] double falling_keep(double progress) const;

  // The batch grows, since small ones learn fastest at first and large ones settle best at the end.
  [[nodiscard]] int batch(int step) const;

  // Returns how many windows the iterations before this one have used.
  [[nodiscard]] std::uint64_t windows_before(int step) const;
};

[[nodiscard]] TrainingConfig choose_config(const table::Schema& schema, const DataStats& stats,
                                           Options options);

}  // namespace driftline::paths::jump_ode

#pragma once

#include "paths/linear/channel.hpp"
#include "paths/linear/fitting/priors.hpp"

namespace driftline::paths::linear {

// What a channel's fit is given besides the observations.
struct ChannelPlan {
  const InputLayout* layout = nullptr;
  Periods periods;
  double gap = 1;  // This is the usual time between observations, on the model's clock.
  bool own_clock = false;
  bool baseline = true;
  int iterations = 0;
};

// A channel whose parameters have been fitted by marginal likelihood under weak priors.
struct ChannelFit {
  Channel channel;
  Priors priors;
  double loss = 0;  // This is the negative logarithm of the likelihood times the prior.
};

// `start`, unless null, is a fit of the same plan on another scale, which is a good place to begin.
[[nodiscard]] ChannelFit fit_channel(const Observations& paths, const ChannelPlan& plan,
                                     const ChannelFit* start = nullptr);

// Moves a fit's parameters towards the best for these observations.
void optimise(ChannelFit& fit, const Observations& paths, int iterations);

// Sets the shared effects' posterior from any number of observations, a bounded part at a time.
void estimate_effects(Channel& channel, const Observations& paths);

}  // namespace driftline::paths::linear

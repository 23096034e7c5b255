#pragma once

#include "snapshots/data/series.hpp"
#include "transport/assignment.hpp"

namespace driftline::snapshots {

// What the snapshots on either side suggest of the population at a time between them. Two weak
// forces act on a batch there. One draws each point to the nearest observed point, since states
// that nobody was seen in are unlikely; alone it would narrow the cloud. The other draws the
// cloud's shape towards a mixture of the two snapshots, since some members lag and others lead.
class InterpolationPrior {
 public:
  InterpolationPrior(int dimension, const sde::MeanPath& origin);

  // The batch is pairs of groups, at `time` between snapshot `from` and the next.
  void observe(const Series& series, int from, double time, nn::Rows batch, int count, int group,
               base::Random& random);

  // Adds `share` times the forces' gradients. Both fade beyond twice the `usual` distance between
  // matched points, so that a population can still cross empty space.
  void add_grads(nn::Rows grads, float usual, float share);

 private:
  void draw_mixture(const Series& series, int from, double time, int count, base::Random& random,
                    nn::Rows out) const;

  const sde::MeanPath& origin_;
  int dimension_;
  int count_ = 0;
  transport::Assignment assignment_;
  nn::Matrix mixture_;
  nn::Matrix from_nearest_;  // This is each point's offset from the nearest observed one.
  nn::Matrix from_mixture_;  // This is from its partner in the mixture to its simulated one.
};

}  // namespace driftline::snapshots

#pragma once

#include <vector>

#include "sde/solver.hpp"
#include "snapshots/matching/interpolation_prior.hpp"
#include "snapshots/training_points.hpp"

namespace driftline::snapshots {

// Mean distances between matched points.
struct Mismatch {
  double to_data = 0;  // simulated points to observed ones
  double excess = 0;   // that, less the same between two simulated batches: 0 for a perfect model
};

struct MatchTask {
  int from = 0;  // snapshots
  int to = 1;
  int points = sde::Solver::k_block;
  float kinetic_weight = 0;  // the weight of the kinetic energy
  bool guided = false;       // by a prior at a random step; for neighbouring snapshots only
  float share = 1;           // of the whole batch
};

// One thread's workspace for "simulate and match". Matching alone pulls every point inwards, the
// more so the higher the dimension. So two simulated batches are also matched with each other and
// pushed apart, and the two forces cancel exactly when the model's law is the data's.
class Matcher {
 public:
  Matcher(const sde::Sde& sde, const TrainingPoints& population);

  // Adds the task's gradient. The result is NaN if the simulation blew up.
  Mismatch run(const MatchTask& task, base::Random& random, float* gradient);

 private:
  struct Pull {
    int point;
    const float* towards;
    float sign;
    float distance;
  };
  void pair(int first, int count, nn::Rows partners, float sign);

  // False if the points blew up.
  bool advance(int count, double from, double to, base::Random& random);

  const sde::Sde& sde_;
  const TrainingPoints& population_;
  sde::Solver solver_;
  transport::Assignment assignment_;
  nn::Matrix simulated_, observed_, grads_;
  InterpolationPrior prior_;
  std::vector<Pull> pulls_;
};

}  // namespace driftline::snapshots

#pragma once

#include <vector>

#include "snapshots/solver.hpp"
#include "snapshots/training_points.hpp"
#include "snapshots/waypoint.hpp"

namespace driftline {

// Mean distances between matched points.
struct Mismatch {
  double to_data = 0;  // simulated points to observed ones
  double excess = 0;   // that, less the same between two simulated batches: 0 for a perfect model
};

struct MatchTask {
  int from = 0;  // snapshots
  int to = 1;
  int points = Solver::k_block;
  float effort = 0;     // the weight of the kinetic energy
  bool guided = false;  // by a waypoint at a random step; for neighbouring snapshots only
  float share = 1;      // of the whole batch
};

// One thread's workspace for "simulate and match". Matching alone pulls every point inwards, the
// more so the higher the dimension. So two simulated batches are also matched with each other and
// pushed apart, and the two forces cancel exactly when the model's law is the data's.
class Matcher {
 public:
  Matcher(const Sde& sde, const TrainingPoints& population);

  // Adds the task's gradient. The result is NaN if the simulation blew up.
  Mismatch run(const MatchTask& task, Random& random, float* gradient);

 private:
  struct Pull {
    int point;
    const float* towards;
    float sign;
    float distance;
  };
  void pair(int first, int count, Rows partners, float sign);

  // False if the points blew up.
  bool advance(int count, double from, double to, Random& random);

  const Sde& sde_;
  const TrainingPoints& population_;
  Solver solver_;
  Assignment assignment_;
  Matrix simulated_, observed_, slopes_;
  Waypoint waypoint_;
  std::vector<Pull> pulls_;
};

}  // namespace driftline

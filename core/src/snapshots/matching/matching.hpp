#pragma once

#include <vector>

#include "sde/solver.hpp"
#include "snapshots/data/training_points.hpp"
#include "snapshots/matching/interpolation_prior.hpp"

namespace driftline::snapshots {

// These are the mean distances between matched points.
struct Mismatch {
  double to_data = 0;  // This is from simulated points to observed ones.
  double excess = 0;   // This takes off the same between two simulated batches, so 0 is perfect.
};

// A task is one run, which simulates a batch from one snapshot to a later one.
struct MatchTask {
  const Series* series = nullptr;
  int from = 0;
  int to = 1;
  int points = sde::Solver::k_block;
  float kinetic_weight = 0;
  bool guided = false;  // The interpolation prior acts, at one random solver step.
  float share = 1;      // This is the run's share of the iteration's batch.

  [[nodiscard]] double duration() const { return series->time(to) - series->time(from); }
};

// This is one thread's workspace for "simulate and match", which is debiased minibatch optimal
// transport with a Huber loss. Matching alone pulls every point inwards, the more so the higher the
// dimension. So two simulated batches are also matched with each other and pushed apart, and the
// two forces cancel exactly when the model's distribution is the data's.
class Matcher {
 public:
  explicit Matcher(const sde::Sde& sde);

  // Adds the task's gradient. The result is NaN if the simulation blew up.
  Mismatch run(const MatchTask& task, base::Random& random, float* gradient);

 private:
  // A pull draws a simulated point towards its partner, or away if the sign is negative.
  struct Pull {
    int point;
    const float* towards;
    float sign;
    float distance;
  };

  void draw_batches(const MatchTask& task, base::Random& random);

  // Returns false if the points blew up.
  bool advance(double from, double to, base::Random& random);

  Mismatch match_batches();
  void pair(int first, nn::Rows partners, float sign);
  void set_huber_grads(float threshold, float share);

  const sde::Sde& sde_;
  sde::Solver solver_;
  transport::Assignment assignment_;
  InterpolationPrior prior_;
  int group_ = 0;  // This many points are matched at a time.
  int count_ = 0;  // The batch has this many points, in pairs of groups.
  nn::Matrix simulated_, covariates_, observed_, grads_;
  std::vector<Pull> pulls_;
};

}  // namespace driftline::snapshots

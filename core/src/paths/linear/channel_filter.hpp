#pragma once

#include <optional>
#include <span>

#include "base/memento.hpp"
#include "paths/linear/channel.hpp"
#include "paths/linear/state_space/kalman.hpp"
#include "paths/linear/structure/transform.hpp"

namespace driftline::paths::linear {

// Follows one channel of one path. Times are on the model's clock, and never decrease.
//
// It is a Kalman filter made robust in three ways. A value far outside its forecast is set aside as
// wild. A run of errors on one side is taken for a jump in level, and followed. And the forecasts'
// spread follows the size of the path's own recent errors.
class ChannelFilter {
 public:
  struct Outcome {
    double innovation;  // This is in the standard deviations of the plain Kalman filter.
    double surprise;    // This is the same, allowing for the path's own scale.
    Gaussian forecast;
    bool wild = false;
    bool jump = false;
  };

  // The part of a time and a measurement update that smoothing and sampling need.
  struct Step {
    double gap;
    Eigen::VectorXd loading;
    Eigen::VectorXd gain;  // This is the covariance of the state with the value.
    double variance;       // These two are the innovation's, given the shared effects.
    double innovation;
  };

  // A forecast's variance is the sum of these.
  struct Parts {
    double mean;
    double own;     // This comes from the path's own state and from noise.
    double shared;  // This comes from what is unknown of the shared effects, and from any doubt.
  };

  ChannelFilter(const Channel& channel, const InputLayout& layout);

  // Starts anew at `time`, for a path whose first record is at `origin`.
  void start(double time, double origin);

  // The distribution of a measurement at `time`. It does not change later results.
  [[nodiscard]] Gaussian forecast(double time, std::span<const double> inputs);

  [[nodiscard]] Parts forecast_parts(double time, std::span<const double> inputs);

  Outcome observe(double time, std::span<const double> inputs, double value);

  // A plain update that leaves the state's mean as it is. With `measured`, the covariance shrinks
  // as if a value had been seen.
  const Step& pass(double time, std::span<const double> inputs, bool measured);

  // The step of the last call of `observe` that was not wild, or of `pass`.
  [[nodiscard]] const Step& last_step() const { return step_; }
  [[nodiscard]] const Transition& transition(double gap);

  // The factor by which this path's variances exceed the model's.
  [[nodiscard]] double scale() const;

  void remember(base::Memento& memento);

 private:
  // Sets `features_`, and returns the plain filter's forecast given the shared effects.
  [[nodiscard]] Gaussian predict(double time, std::span<const double> inputs);
  [[nodiscard]] double effects_variance(double time, std::span<const double> inputs);
  [[nodiscard]] bool extends_run(double surprise);
  void update(double time, double value, double jump_variance);

  const Channel* channel_;
  const InputLayout* layout_;
  std::vector<Block> blocks_;
  Eigen::Vector3d noises_;
  // Its series are each regressor, and then the values less the shared effects.
  KalmanState state_;
  double time_ = 0;
  double origin_ = 0;

  double squares_ = 0;  // These two are the discounted sums behind `scale`.
  double count_ = 0;
  double run_sum_ = 0;  // These two describe the latest run of errors on one side.
  int run_length_ = 0;
  double last_value_ = 0;
  double doubt_ = 0;  // This variance is added while the last value stands as wild.

  std::optional<double> cached_gap_;
  Transition transition_;
  Features features_;
  Step step_;
  Eigen::VectorXd values_;
};

}  // namespace driftline::paths::linear

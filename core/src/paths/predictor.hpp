#pragma once

#include <functional>

#include "paths/rollout.hpp"
#include "paths/script.hpp"
#include "scoring/path_scorer.hpp"

namespace driftline {

// One thread's workspace for turning scripts into forecasts in the data's units.
class Predictor {
 public:
  // Called for each reported stop, path by path and in order of time. The lead time is in steps,
  // and negative before a path's start, where the forecast is the training population's.
  using Receive = std::function<void(int path, const Stop& stop, double lead)>;

  explicit Predictor(const JumpOde& model);

  void predict(const Script& script, const Receive& receive);

  // For a script of one path, from where this lane stands.
  void predict(const Script& script, const Lane& from, const Receive& receive);

  // Takes the lane itself through a script of one path.
  void follow(const Script& script, Lane& lane);

  // While a stop is being received. Where the path is `measured` at this very time, the filter
  // gives those values back: they are known.
  [[nodiscard]] std::span<const Estimate> estimates(std::span<const double> measured);

  // While a stop is being received: scores its estimates against its measurements.
  void score(const Stop& stop, double lead, PathScorer& scorer) const;

 private:
  void run(const Script& script, std::span<Lane> lanes, const Lane* from, const Receive& receive);
  void estimate(int visit);
  void estimate_from_population();
  void finish(int coordinate, double mean, double lower, double upper);

  const JumpOde& model_;
  Rollout rollout_;
  std::vector<Lane> lanes_;
  std::vector<int> visit_of_stop_;
  std::vector<double> last_;
  Rounding rounded_;
  std::vector<Estimate> estimates_;
};

}  // namespace driftline

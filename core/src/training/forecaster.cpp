#include "training/forecaster.hpp"

#include "base/errors.hpp"

namespace driftline::training {

std::unique_ptr<Tracker> Forecaster::track() const {
  base::refuse_option("only a model of paths can track; this one is of snapshots");
}

Table Forecaster::drift(const Table& /*points*/) const {
  base::refuse_option("only a model of snapshots or one fitted with `model=sde` has a drift");
}

Table Forecaster::noise(const Table& /*points*/) const {
  base::refuse_option("only a model of snapshots or one fitted with `model=sde` has a noise term");
}

Table Forecaster::growth(const Table& /*points*/) const {
  base::refuse_option("only a model of snapshots has rates of growth; this one is of paths");
}

Table Forecaster::fates(const Query& /*query*/, const std::vector<double>& /*times*/) const {
  base::refuse_option("only a model of snapshots gives fates; this one is of paths");
}

Forecast Forecaster::fill(const Query& /*query*/, const std::vector<double>& /*times*/) const {
  base::refuse_option(
      "only a model of paths fills gaps; forecast snapshots at the times between them");
}

}  // namespace driftline::training

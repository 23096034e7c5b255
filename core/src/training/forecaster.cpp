#include "training/forecaster.hpp"

#include "base/messages.hpp"

namespace driftline::training {

std::unique_ptr<Tracker> Forecaster::track() const {
  base::refuse_option("only a model of paths can track; this one is of snapshots");
}

Table Forecaster::drift(const Table& /*points*/) const {
  base::refuse_option("only a model of snapshots has a drift; this one is of paths");
}

Table Forecaster::sample_paths(const Query& /*query*/, const std::vector<double>& /*times*/) const {
  base::refuse_option("only a model of snapshots draws sample paths; this one is of paths");
}

}  // namespace driftline::training

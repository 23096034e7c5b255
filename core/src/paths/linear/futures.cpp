#include "paths/linear/futures.hpp"

#include <cmath>

#include "paths/linear/linear_filter.hpp"
#include "paths/query_walk.hpp"

namespace driftline::paths::linear {
namespace {

Eigen::MatrixXd normals(Eigen::Index rows, Eigen::Index columns, base::Random& random) {
  Eigen::MatrixXd values(rows, columns);
  for (double& value : values.reshaped()) value = random.normal();
  return values;
}

// Simulates one channel in innovations form: each draw's next value comes from its forecast given
// that draw's earlier values. All draws share one covariance, so each costs only its state's mean.
class Simulation {
 public:
  Simulation(const ChannelFilter& filter, Eigen::VectorXd lasting)
      : filter_(filter), lasting_(std::move(lasting)) {}

  // Returns each draw's departure from the forecast, whose variances `parts` gives.
  Eigen::VectorXd step(double time, std::span<const double> inputs,
                       const ChannelFilter::Parts& parts, const ConstVectorRef& noise) {
    const ChannelFilter::Step& step = filter_.pass(time, inputs, true);
    if (states_.size() == 0) states_.setZero(noise.size(), step.gain.size());
    move_rows(filter_.transition(step.gap), states_, false);
    const double deviation = std::sqrt(step.variance);
    Eigen::VectorXd departures = deviation * noise;
    for (Eigen::Index i = 0; i < states_.cols(); ++i) {
      if (step.loading[i] != 0) departures += step.loading[i] * states_.col(i);
      states_.col(i) += step.gain[i] / deviation * noise;
    }
    // What is unknown of the shared effects stays the same throughout a draw.
    return std::sqrt(filter_.scale()) * departures + std::sqrt(parts.shared) * lasting_;
  }

 private:
  ChannelFilter filter_;
  Eigen::VectorXd lasting_;
  Eigen::MatrixXd states_;
};

}  // namespace

void draw_scores(const LinearModel& model, const table::Dataset& data, const PathQuery& query,
                 Eigen::Index draws, base::Random random,
                 const std::function<void(std::size_t, const Eigen::MatrixXd&)>& use) {
  const auto d = static_cast<Eigen::Index>(model.coordinates.size());
  const Eigen::Index factors = model.factors.count();
  LinearFilter filter(model);
  const auto channel = [&](Eigen::Index i) -> ChannelFilter& {
    return filter.channel(filter.first_channel(std::min(i, d)) + std::max<Eigen::Index>(i - d, 0));
  };
  std::vector<Simulation> simulations;
  Eigen::MatrixXd departures(draws, d + factors);
  Eigen::VectorXd variances(d + factors);
  const auto draw = [&](std::size_t i) {
    const auto [now, inputs] = filter.moment(query.times[i]);
    for (auto c = std::ssize(simulations); c < d + factors; ++c) {
      simulations.emplace_back(channel(c), normals(draws, 1, random));
    }
    Eigen::MatrixXd noise = normals(draws, d + factors, random);
    if (model.correlation_root.size() > 0) noise.leftCols(d) *= model.correlation_root.transpose();
    for (Eigen::Index c = 0; c < d + factors; ++c) {
      const ChannelFilter::Parts parts = channel(c).forecast_parts(now, inputs);
      departures.col(c) = simulations[c].step(now, inputs, parts, noise.col(c));
      variances[c] = parts.own + parts.shared;
    }
    for (Eigen::Index c = 0; c < d; ++c) {
      for (Eigen::Index f = 0; f < factors; ++f) {
        const double loading = model.factors.loadings(c, f) *
                               model.factor_channels[f].transform.scale /
                               model.coordinates[c].scales.front().transform.scale;
        departures.col(c) += loading * departures.col(d + f);
        variances[c] += loading * loading * variances[d + f];
      }
      departures.col(c) /= std::sqrt(variances[c]);
    }
    use(i, departures);
  };
  walk_query(
      data, query, model.spacing,
      [&](std::size_t row) { filter.reach(data.times[row], data.row(row)); },
      [&](std::size_t row) { filter.measure(data.row(row)); }, draw);
}

}  // namespace driftline::paths::linear

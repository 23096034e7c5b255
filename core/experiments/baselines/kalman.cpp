#include "experiments/baselines/kalman.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>

namespace driftline::experiments {
namespace {

using Eigen::Matrix2d;
using Eigen::Vector2d;

constexpr int k_iterations = 300;
constexpr double k_least_variance = 1e-8;

struct Belief {
  Vector2d mean = Vector2d::Zero();
  Matrix2d covariance = Matrix2d::Identity();
};

struct Moment {
  Matrix2d transition;  // This leads here from the bin before.
  Belief prior;
  Belief posterior;  // This is given the bins so far, or all of them after smoothing.
  Matrix2d lagged;   // After smoothing, this is the covariance with the bin before.
};

std::vector<Moment> filter(const VolumeKalman& model, const Days& days) {
  std::vector<Moment> moments;
  Belief belief;
  for (const std::vector<double>& day : days) {
    for (std::size_t bin = 0; bin < day.size(); ++bin) {
      Moment& moment = moments.emplace_back();
      moment.transition =
          Vector2d(bin == 0 ? model.persistence[0] : 1, model.persistence[1]).asDiagonal();
      belief.mean = moment.transition * belief.mean;
      belief.covariance = moment.transition * belief.covariance * moment.transition;
      belief.covariance.diagonal() +=
          Vector2d(bin == 0 ? model.innovation[0] : 0, model.innovation[1]);
      moment.prior = belief;
      if (!std::isnan(day[bin])) {
        const Vector2d shared = belief.covariance.rowwise().sum();
        const Vector2d gain = shared / (shared.sum() + model.noise);
        belief.mean += gain * (day[bin] - model.effects[bin] - belief.mean.sum());
        belief.covariance -= gain * shared.transpose();
      }
      moment.posterior = belief;
    }
  }
  return moments;
}

void smooth(std::vector<Moment>& moments) {
  for (std::size_t t = moments.size() - 1; t > 0; --t) {
    Moment& next = moments[t];
    Belief& belief = moments[t - 1].posterior;
    const Matrix2d gain = belief.covariance * next.transition * next.prior.covariance.inverse();
    belief.mean += gain * (next.posterior.mean - next.prior.mean);
    belief.covariance +=
        gain * (next.posterior.covariance - next.prior.covariance) * gain.transpose();
    next.lagged = next.posterior.covariance * gain.transpose();
  }
}

// Returns the mean over days of each bin's value less `state(day, bin)`.
template <class State>
std::vector<double> bin_means(const Days& days, State state) {
  std::vector<double> means(days.front().size());
  for (std::size_t bin = 0; bin < means.size(); ++bin) {
    double count = 0;
    for (std::size_t day = 0; day < days.size(); ++day) {
      if (std::isnan(days[day][bin])) continue;
      means[bin] += days[day][bin] - state(day, bin);
      ++count;
    }
    means[bin] = count > 0 ? means[bin] / count : NAN;
  }
  interpolate(means);
  return means;
}

void maximise(VolumeKalman& model, const Days& days, const std::vector<Moment>& moments) {
  const std::size_t bins = days.front().size();
  for (const int part : {0, 1}) {
    const auto square = [&](const Belief& belief) {
      return belief.covariance(part, part) + belief.mean[part] * belief.mean[part];
    };
    const std::size_t stride = part == 0 ? bins : 1;
    double before = 0, across = 0, after = 0, count = 0;
    for (std::size_t t = stride; t < moments.size(); t += stride, ++count) {
      before += square(moments[t - 1].posterior);
      after += square(moments[t].posterior);
      across += moments[t].lagged(part, part) +
                moments[t].posterior.mean[part] * moments[t - 1].posterior.mean[part];
    }
    model.persistence[part] = across / before;
    model.innovation[part] = std::max((after - across * across / before) / count, k_least_variance);
  }

  model.effects = bin_means(days, [&](std::size_t day, std::size_t bin) {
    return moments[day * bins + bin].posterior.mean.sum();
  });
  double squares = 0, count = 0;
  for (std::size_t t = 0; t < moments.size(); ++t) {
    const Belief& belief = moments[t].posterior;
    const double error = days[t / bins][t % bins] - model.effects[t % bins] - belief.mean.sum();
    if (std::isnan(error)) continue;
    squares += error * error + belief.covariance.sum();
    ++count;
  }
  model.noise = std::max(squares / count, k_least_variance);
}

}  // namespace

void interpolate(std::vector<double>& bins) {
  for (std::size_t known = 0, next = 1; next < bins.size(); ++next) {
    if (std::isnan(bins[next])) continue;
    for (std::size_t bin = known + 1; bin < next; ++bin) {
      bins[bin] = std::lerp(bins[known], bins[next],
                            static_cast<double>(bin - known) / static_cast<double>(next - known));
    }
    known = next;
  }
}

VolumeKalman VolumeKalman::fit(const Days& days) {
  VolumeKalman model;
  model.effects = bin_means(days, [](std::size_t, std::size_t) { return 0.0; });
  for (int iteration = 0; iteration < k_iterations; ++iteration) {
    std::vector<Moment> moments = filter(model, days);
    smooth(moments);
    maximise(model, days, moments);
  }
  return model;
}

Days VolumeKalman::predict(const Days& days) const {
  const std::vector<Moment> moments = filter(*this, days);
  Days predictions = days;
  for (std::size_t t = 0; t < moments.size(); ++t) {
    const std::size_t bin = t % effects.size();
    predictions[t / effects.size()][bin] = effects[bin] + moments[t].prior.mean.sum();
  }
  return predictions;
}

}  // namespace driftline::experiments

#include "paths/linear/structure/curve.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace driftline::paths::linear {
namespace {

// The slope past the last knot dies away over this many spans, as few courses go on for ever.
constexpr double k_slope_lifetime = 4;

// A gap between knots is unusually long from this many times the length of a neighbour.
constexpr double k_long_gap = 4;

Eigen::Index segment_of(const std::vector<double>& knots, double time) {
  return std::upper_bound(knots.begin() + 1, knots.end() - 1, time) - knots.begin() - 1;
}

double damped(double distance) {
  return -k_slope_lifetime * std::expm1(-distance / k_slope_lifetime);
}

}  // namespace

Curve Curve::through(std::vector<double> times, int most_knots) {
  std::ranges::sort(times);
  const auto drop_repeats = [](std::vector<double>& sorted) {
    sorted.erase(
        std::ranges::unique(sorted, [](double a, double b) { return b - a < 1e-7; }).begin(),
        sorted.end());
  };
  Curve curve{.knots = times};
  drop_repeats(curve.knots);
  if (curve.size() > most_knots) {
    curve.knots.resize(most_knots);
    for (int i = 1; i < most_knots; ++i) {
      curve.knots[i] = times[(times.size() - 1) * i / (most_knots - 1)];
    }
    drop_repeats(curve.knots);
  }
  curve.end_slope.resize(curve.knots.size());
  curve.growth.resize(3);
  return curve;
}

void Curve::basis(double time, Eigen::Ref<Eigen::VectorXd> weights) const {
  weights.setZero();
  const Eigen::Index last = size() - 1;
  if (last < 0) return;
  if (last == 0 || time <= knots.front()) {
    weights[0] = 1;
    return;
  }
  if (time >= knots.back()) {
    weights = damped(time - knots.back()) * Eigen::VectorXd::Map(end_slope.data(), size());
    weights[last] += 1;
    return;
  }
  const Eigen::Index i = segment_of(knots, time);
  const double length = knots[i + 1] - knots[i];
  const double p = (time - knots[i]) / length;
  weights[i] = 1 - p;
  weights[i + 1] = p;
  // Each end bends the chord by how far its tangent differs from it. An outer end mirrors the
  // inner.
  const auto bend = [&](Eigen::Index knot, double amount) {
    const double share = amount * length / (knots[knot + 1] - knots[knot - 1]);
    weights[knot + 1] += share;
    weights[knot - 1] -= share;
    weights[i + 1] -= amount;
    weights[i] += amount;
  };
  if (i > 0) bend(i, p * (1 - p) * (i + 1 == last ? 1 : 1 - p));
  if (i + 1 < last) bend(i + 1, -p * (1 - p) * (i == 0 ? 1 : p));
}

Eigen::MatrixXd Curve::covariance(int part) const {
  return Eigen::MatrixXd::NullaryExpr(size(), size(), [&](Eigen::Index i, Eigen::Index j) {
    const double early = knots[std::min(i, j)] - knots.front();
    const double late = knots[std::max(i, j)] - knots.front();
    if (part == 0) return early * late;
    if (part == 1) return static_cast<double>(std::min(i, j)) / static_cast<double>(size());
    return early * early * (3 * late - early) / 6;
  });
}

void Curve::set_extrapolation(const Variances& variances, const Eigen::MatrixXd& prior) {
  if (size() < 2) return;
  const auto [line, walk, spline] = variances;
  const Eigen::ArrayXd since = Eigen::ArrayXd::Map(knots.data(), size()) - knots.front();
  const Eigen::VectorXd with_slope = line * since + spline * since.square() / 2;
  const Eigen::VectorXd weights = prior.llt().solve(with_slope);
  std::ranges::copy(weights, end_slope.begin());
  const double span = since[size() - 1];
  growth = {walk / span, std::max(0.0, line + spline * span - weights.dot(with_slope)), spline / 3};
}

double Curve::unknown_variance(double time, const Eigen::VectorXd& values) const {
  if (size() < 2) return 0;
  if (const double d = std::max(knots.front() - time, time - knots.back()); d >= 0) {
    const double moved = damped(d);
    return d * growth[0] + moved * moved * (growth[1] + d * growth[2]);
  }
  const Eigen::Index i = segment_of(knots, time);
  const double length = knots[i + 1] - knots[i];
  const bool after_short = i > 0 && length > k_long_gap * (knots[i] - knots[i - 1]);
  const bool before_short = i + 2 < size() && length > k_long_gap * (knots[i + 2] - knots[i + 1]);
  if (!after_short && !before_short) return 0;
  // The whole change across the gap might have come at any time within it.
  const double p = (time - knots[i]) / length;
  return p * (1 - p) * std::pow(values[i + 1] - values[i], 2);
}

}  // namespace driftline::paths::linear

#include "paths/linear/factors.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "base/random.hpp"
#include "training/scaling.hpp"

namespace driftline::paths::linear {
namespace {

// A row must have this many values for each factor, or its factors would be mostly noise.
constexpr double k_values_a_factor = 6;
constexpr double k_most_cells = 2e6;  // The loadings are found from a sample of this size.
constexpr int k_power_iterations = 30;

// A cell counts for at most this many of its own deviations, so that a typo cannot move a factor.
constexpr double k_most_pull = 5;

// Rows of standardised coordinates, with zeros for empty cells, and the share that are not empty.
std::pair<Eigen::MatrixXd, double> sample_rows(const table::Dataset& data,
                                               const training::Scaling& scaling) {
  const std::size_t d = data.schema.coordinates.size();
  const std::size_t rows = std::min(data.times.size(), static_cast<std::size_t>(k_most_cells) / d);
  Eigen::MatrixXd sample =
      Eigen::MatrixXd::Zero(static_cast<Eigen::Index>(d), static_cast<Eigen::Index>(rows));
  double seen = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    const std::span<const double> row = data.row(std::uint64_t{i} * data.times.size() / rows);
    for (std::size_t c = 0; c < d; ++c) {
      if (std::isnan(row[c])) continue;
      sample.col(static_cast<Eigen::Index>(i))[static_cast<Eigen::Index>(c)] =
          std::clamp<double>(scaling.apply(c, row[c]), -k_most_pull, k_most_pull);
      ++seen;
    }
  }
  return {sample, seen / static_cast<double>(sample.size())};
}

}  // namespace

Factors Factors::of(const table::Dataset& data) {
  const auto d = static_cast<Eigen::Index>(data.schema.coordinates.size());
  if (static_cast<double>(d) < 2 * k_values_a_factor) return {};
  const training::Scaling scaling = training::Scaling::standardising(data);
  auto [sample, seen] = sample_rows(data, scaling);
  const auto rows = static_cast<double>(sample.cols());
  const auto most = std::min(
      k_most, static_cast<Eigen::Index>(seen * static_cast<double>(d) / k_values_a_factor));

  // Noise alone gives eigenvalues up to the Marchenko-Pastur edge. Rows of a path resemble each
  // other, so a factor must pass that clearly.
  const double edge = 3 * std::pow(1 + std::sqrt(static_cast<double>(d) / rows), 2);
  Factors factors{Eigen::MatrixXd(d, 0)};
  base::Random random(0);
  while (seen > 0.5 && factors.count() < most) {
    Eigen::VectorXd direction = Eigen::VectorXd::NullaryExpr(d, [&] { return random.normal(); });
    for (int i = 0; i < k_power_iterations; ++i) {
      direction = (sample * (sample.transpose() * direction)).normalized();
    }
    const Eigen::VectorXd scores = sample.transpose() * direction;
    const double variance = scores.squaredNorm() / rows;
    const double rest = (sample.squaredNorm() / rows - variance) / static_cast<double>(d);
    if (!(variance > edge * std::max(rest, 1e-9))) break;
    sample -= direction * scores.transpose();
    factors.loadings.conservativeResize(d, factors.count() + 1);
    factors.loadings.rightCols(1) = direction * std::sqrt(variance) / seen;
  }
  if (factors.count() == 0) return {};
  for (Eigen::Index c = 0; c < d; ++c) {
    const double scale = scaling.scale[c];
    factors.loadings.row(c) *= scale;
    factors.centre.push_back(scaling.centre[c]);
    factors.precision.push_back(
        1 / (scale * scale * (sample.row(c).squaredNorm() / rows / seen + 1e-3)));
  }
  return factors;
}

void Factors::separate(std::span<double> values, std::span<double> scores) const {
  using Small = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, 0, k_most, k_most>;
  Eigen::Map<Eigen::VectorXd> found(scores.data(), count());
  found.setZero();
  bool any = false;
  // These are rounds of reweighted least squares under Huber's loss.
  for (int round = 0; round < 3; ++round) {
    Small information = Small::Identity(count(), count());
    Small shift = Small::Zero(count(), 1);
    for (Eigen::Index c = 0; c < loadings.rows(); ++c) {
      if (std::isnan(values[c])) continue;
      any = true;
      const double error =
          std::abs(values[c] - centre[c] - loadings.row(c).dot(found)) * std::sqrt(precision[c]);
      const double weight = precision[c] * std::min(1.0, k_most_pull / error);
      information += weight * loadings.row(c).transpose().lazyProduct(loadings.row(c));
      shift += weight * (values[c] - centre[c]) * loadings.row(c).transpose();
    }
    found = information.llt().solve(shift);
  }
  for (Eigen::Index c = 0; c < loadings.rows(); ++c) values[c] -= loadings.row(c).dot(found);
  if (!any) found.setConstant(NAN);
}

table::Dataset separate_factors(const table::Dataset& data, const Factors& factors) {
  const std::size_t d = data.schema.coordinates.size();
  const auto count = static_cast<std::size_t>(factors.count());
  table::Dataset wider{.schema = data.schema, .starts = data.starts, .times = data.times};
  wider.schema.coordinates.resize(d + count);
  wider.values.resize(data.times.size() * wider.schema.width());
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    const std::span<double> cells(&wider.values[row * wider.schema.width()], wider.schema.width());
    std::ranges::copy(data.row(row).first(d), cells.begin());
    std::ranges::copy(data.row(row).subspan(d), cells.subspan(d + count).begin());
    factors.separate(cells.first(d), cells.subspan(d, count));
  }
  return wider;
}

}  // namespace driftline::paths::linear

#include "paths/blend/validation.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/quantile.hpp"

namespace driftline::paths {
namespace {

constexpr double k_tail_score = 2.3263478740408408;  // This is the standard normal's 99% quantile.

// Before any evidence, a rival's weight is about this near its prior. Coordinates differ less than
// that.
constexpr double k_prior_deviation = 0.25;
constexpr double k_coordinate_deviation = 0.15;
constexpr double k_least_weight = 0.1;
constexpr double k_negligible_gain = 1.02;

// Calibration moves halfway to what the held-out values say once they are worth this many.
constexpr double k_values_for_width = 60;
constexpr double k_values_for_tail = 600;
constexpr double k_values_a_cluster = 4;

// The regression of one model's errors on how the other differs from it, cluster by cluster.
struct Regression {
  explicit Regression(std::size_t clusters) : products(clusters), squares(clusters) {}

  // The posterior mean of the slope under a normal prior, with a cluster-robust standard error.
  [[nodiscard]] double shrunk(double prior, double deviation) const {
    double product = 0, square = 0, square_squares = 0;
    for (std::size_t i = 0; i < products.size(); ++i) {
      product += products[i];
      square += squares[i];
      square_squares += squares[i] * squares[i];
    }
    if (!(square_squares > 0)) return prior;
    const double slope = std::clamp(product / square, 0.0, 1.0);
    double variance = 0;
    for (std::size_t i = 0; i < products.size(); ++i) {
      variance += std::pow((products[i] - slope * squares[i]) / square, 2);
    }
    // Few clusters understate their own scatter, so the error that is left adds to it.
    const double clusters = square * square / square_squares;
    variance += std::max(0.0, error_at(slope)) / square / (clusters * clusters);
    return std::lerp(slope, prior, variance / (variance + deviation * deviation));
  }

  [[nodiscard]] double error_at(double slope) const {
    double error = errors;
    for (std::size_t i = 0; i < products.size(); ++i) {
      error -= slope * (2 * products[i] - slope * squares[i]);
    }
    return error;
  }

  std::vector<double> products;
  std::vector<double> squares;
  double errors = 0;
};

double snapped(double weight) {
  return weight < k_least_weight ? 0 : weight > 1 - k_least_weight ? 1 : weight;
}

}  // namespace

Validation::Validation(const table::Dataset& data, const std::vector<Fold>& folds, double horizon,
                       std::size_t most_queries)
    : data_(data) {
  std::map<std::pair<std::size_t, double>, std::size_t> clusters;
  for (const Fold& fold : folds) {
    const std::vector<PathQuery> all = held_out_queries(data, fold, horizon);
    for (std::size_t i = 0, count = std::min(all.size(), most_queries); i < count; ++i) {
      PathQuery& query = queries_.emplace_back(all[i * all.size() / count]);
      query.first_row = clusters_.size();
      for (const double time : query.times) {
        const double stretch =
            std::floor((time - data.times[data.starts[query.path]]) / (1.001 * horizon));
        clusters_.push_back(
            clusters.try_emplace({query.path, stretch}, clusters.size()).first->second);
      }
    }
    fold_ends_.push_back(queries_.size());
  }
  cluster_count_ = clusters.size();
}

template <class Use>
void Validation::each_value(std::size_t coordinate, Use use) const {
  for (const PathQuery& query : queries_) {
    for (std::size_t i = 0; i < query.times.size(); ++i) {
      const double value = data_.row(query.inputs_end + i)[coordinate];
      if (!std::isnan(value)) use(clusters_[query.first_row + i], query.first_row + i, value);
    }
  }
}

Predictions Validation::blank() const {
  return {{-k_band_score, k_band_score, -k_tail_score, k_tail_score},
          data_.schema.coordinates.size(),
          clusters_.size()};
}

Predictions Validation::predict(const PathModels& models, base::Executor& executor) const {
  Predictions out = blank();
  for (std::size_t fold = 0, first = 0; fold < fold_ends_.size(); first = fold_ends_[fold++]) {
    models[fold]->predict(data_, std::span(queries_).subspan(first, fold_ends_[fold] - first),
                          executor, out);
  }
  return out;
}

std::vector<double> Validation::weigh(const Predictions& other, const Predictions& so_far,
                                      double prior) const {
  std::vector<Regression> own(other.coordinates, Regression(cluster_count_));
  Regression pooled(cluster_count_);
  for (std::size_t c = 0; c < own.size(); ++c) {
    const auto width = [&](std::size_t row) {
      const std::span<const double> a = so_far.at(row, c);
      const std::span<const double> b = other.at(row, c);
      return a[2] - a[1] + b[2] - b[1] + 1e-100;
    };
    std::vector<double> widths(cluster_count_), counts(cluster_count_);
    each_value(c, [&](std::size_t cluster, std::size_t row, double) {
      widths[cluster] += width(row);
      ++counts[cluster];
    });
    each_value(c, [&](std::size_t cluster, std::size_t row, double value) {
      const std::span<const double> a = so_far.at(row, c);
      const std::span<const double> b = other.at(row, c);
      // Easy forecasts count too, and a small path counts as much as a large one.
      const double weight = counts[cluster] / widths[cluster] / width(row);
      own[c].products[cluster] += weight * (b[0] - a[0]) * (value - a[0]);
      own[c].squares[cluster] += weight * (b[0] - a[0]) * (b[0] - a[0]);
      own[c].errors += weight * (value - a[0]) * (value - a[0]);
    });
    if (!(own[c].errors > 0)) continue;
    for (std::size_t i = 0; i < cluster_count_; ++i) {
      pooled.products[i] += own[c].products[i] /= own[c].errors;
      pooled.squares[i] += own[c].squares[i] /= own[c].errors;
    }
    pooled.errors += own[c].errors = 1;
  }
  const double shared = pooled.shrunk(prior, k_prior_deviation);
  // A rival that was expected to win keeps no partner that adds next to nothing.
  if (prior > 0.5 && pooled.error_at(1) < k_negligible_gain * pooled.error_at(shared)) {
    return std::vector(own.size(), 1.0);
  }
  std::vector<double> weights(own.size(), snapped(shared));
  for (std::size_t c = 0; c < own.size() && own.size() > 1; ++c) {
    weights[c] = snapped(own[c].shrunk(shared, k_coordinate_deviation));
  }
  return weights;
}

double Validation::error_ratio(const Predictions& other, const Predictions& reference) const {
  double logs = 0;
  for (std::size_t c = 0; c < other.coordinates; ++c) {
    double squares = 1e-300;
    double reference_squares = 1e-300;
    each_value(c, [&](std::size_t, std::size_t row, double value) {
      squares += std::pow(other.at(row, c)[0] - value, 2);
      reference_squares += std::pow(reference.at(row, c)[0] - value, 2);
    });
    logs += std::log(std::clamp(squares / reference_squares, 1e-12, 1e3));
  }
  return std::exp(logs / static_cast<double>(other.coordinates));
}

std::vector<Calibration> Validation::calibrate(const Predictions& predictions) const {
  std::vector<Calibration> all(predictions.coordinates);
  for (std::size_t c = 0; c < all.size(); ++c) {
    // These are the stretches at which the 90% and the 98% band would just hold each value.
    std::vector<double> inner, outer;
    std::vector<double> counts(cluster_count_);
    each_value(c, [&](std::size_t cluster, std::size_t row, double value) {
      const std::span<const double> cell = predictions.at(row, c);
      const std::size_t side = value > cell[0] ? 2 : 1;
      if (!((cell[side] - cell[0]) * (value - cell[0]) > 0)) return;
      inner.push_back((value - cell[0]) / (cell[side] - cell[0]));
      outer.push_back((value - cell[0]) / (cell[side + 2] - cell[0]));
      ++counts[cluster];
    });
    if (inner.empty()) continue;
    double worth = 0;
    for (const double count : counts) worth += std::min(count, k_values_a_cluster);
    const double width = std::clamp(base::quantile(inner, 0.9), 0.1, 10.0);
    const double tail = (base::quantile(outer, 0.98) / width - 1) / (k_tail_score - k_band_score);
    const double share = worth / (worth + k_values_for_width);
    // A band that is too narrow costs more than one that is too wide, so it widens more readily.
    all[c] = {std::pow(width, width > 1 ? std::pow(share, 0.7) : share),
              std::clamp(tail * worth / (worth + k_values_for_tail), 0.0, 2.0)};
  }
  return all;
}

}  // namespace driftline::paths

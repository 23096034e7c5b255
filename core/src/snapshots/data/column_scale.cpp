#include "snapshots/data/column_scale.hpp"

#include <algorithm>
#include <cmath>

#include "base/quantile.hpp"
#include "table/dataset/results.hpp"

namespace driftline::snapshots {
namespace {

// A warp must raise the log-likelihood by both of these: the first is beyond chance, and the
// second, for each value, is what removing a skewness of about 0.15 gains.
constexpr double k_clear_gain = 5;
constexpr double k_gain_a_value = 0.001;

// A continuous column with exact zeros is better served by cutting forecasts off at zero, unless it
// is as skewed as a log-normal that spans more than an order of magnitude.
constexpr double k_gain_with_zeros = 0.3;

constexpr std::size_t k_fewest_values = 8;     // A smaller snapshot shows no shape.
constexpr std::size_t k_enough_values = 2000;  // More would not change the choice.

bool is_whole(Domain domain) { return domain == Domain::count || domain == Domain::binary; }

// Returns each snapshot's values without the outer 1% at either end, so that a wild cell has no
// say. Exact zeros of a continuous column are left out too, since no density describes them.
std::vector<std::vector<double>> central_values(const table::Dataset& data, std::size_t column,
                                                const ColumnScale& scale) {
  std::vector<std::vector<double>> snapshots;
  base::Random random(0);
  for (std::size_t group = 0; group < data.groups(); ++group) {
    std::vector<double> values;
    const std::size_t end = std::min(data.starts[group + 1], data.starts[group] + k_enough_values);
    for (std::size_t row = data.starts[group]; row < end; ++row) {
      const double value = scale.dequantise(data.row(row)[column], random);
      if (value != 0) values.push_back(value);
    }
    if (values.size() < k_fewest_values) continue;
    std::ranges::sort(values);
    const auto trimmed = std::max<std::ptrdiff_t>(1, std::ssize(values) / 100);
    values = {values.begin() + trimmed, values.end() - trimmed};
    if (values.back() - values.front() > 1e-9 * values.back()) snapshots.push_back(values);
  }
  return snapshots;
}

// Each snapshot is normal on this scale, with a mean and a variance of its own.
double log_likelihood(const std::vector<std::vector<double>>& snapshots, const ColumnScale& scale) {
  double total = 0;
  for (const std::vector<double>& values : snapshots) {
    const double origin = scale.apply(values[values.size() / 2]);
    double sum = 0, squares = 0;
    for (const double value : values) {
      const double offset = scale.apply(value) - origin;
      sum += offset;
      squares += offset * offset;
      total -= std::log(scale.slope(value));
    }
    const auto count = static_cast<double>(values.size());
    total -= count / 2 * std::log((squares - sum * sum / count) / count);
  }
  return total;
}

std::vector<ColumnScale> candidate_scales(const table::Dataset& data, std::size_t column,
                                          Domain domain) {
  if (domain == Domain::count) return {{domain, Warp::root, 0.5}, {domain, Warp::log, 1}};
  std::vector<double> positive;
  for (std::size_t row = 0; row < data.times.size(); ++row) {
    if (data.row(row)[column] > 0) positive.push_back(data.row(row)[column]);
  }
  const auto [lowest, highest] = std::ranges::minmax(positive);
  const bool zeros = positive.size() < data.times.size();
  // Zeros then lie about as far below the small values as those lie from each other.
  const double shift = zeros ? base::quantile(positive, 0.05) : 0;
  std::vector<ColumnScale> scales{{domain, Warp::root}, {domain, Warp::log, shift, lowest / 2}};
  if (domain == Domain::share && !zeros && highest < 1) {
    scales.push_back({domain, Warp::logit, 0, std::min(lowest, 1 - highest) / 2});
  }
  return scales;
}

}  // namespace

double ColumnScale::dequantise(double x, base::Random& random) const {
  return is_whole(domain) && x == std::nearbyint(x) ? x + random.uniform() - 0.5 : x;
}

double ColumnScale::apply(double x) const {
  const auto logarithm = [&](double value) { return std::log(value > 0 ? value : least); };
  if (warp == Warp::root) return std::sqrt(std::max(x + shift, 0.0));
  if (warp == Warp::log) return logarithm(x + shift);
  return warp == Warp::logit ? logarithm(x) - logarithm(1 - x) : x;
}

double ColumnScale::undo(double y) const {
  if (warp == Warp::root) return y * y - shift;  // The process is reflected at zero.
  if (warp == Warp::log) return std::exp(y) - shift;
  return warp == Warp::logit ? 1 / (1 + std::exp(-y)) : y;
}

double ColumnScale::slope(double x) const {
  if (warp == Warp::root) return 2 * apply(x);
  if (warp == Warp::log) return x + shift;
  return warp == Warp::logit ? x * (1 - x) : 1;
}

double ColumnScale::curvature(double x) const {
  if (warp == Warp::root) return 2;
  if (warp == Warp::log) return x + shift;
  return warp == Warp::logit ? x * (1 - x) * (1 - 2 * x) : 0;
}

std::string ColumnScale::warped_name(const std::string& name) const {
  if (warp == Warp::none) return name;
  const std::string shifted = shift == 0 ? name : name + " + " + table::rounded_text(shift, 4);
  if (warp == Warp::root) return "sqrt(" + shifted + ")";
  return (warp == Warp::log ? "log(" : "logit(") + shifted + ")";
}

std::string ColumnScale::noise_name(const std::string& name) const {
  if (warp == Warp::root) return warped_name(name);
  if (warp == Warp::logit) return name + "*(1 - " + name + ")";
  return shift == 0 ? name : "(" + name + " + " + table::rounded_text(shift, 4) + ")";
}

ColumnScale choose_scale(const table::Dataset& data, std::size_t column, Domain domain) {
  ColumnScale best{domain};
  if (domain == Domain::real || domain == Domain::binary) return best;
  const std::vector<std::vector<double>> snapshots = central_values(data, column, best);
  if (snapshots.empty()) return best;
  double count = 0;
  for (const std::vector<double>& values : snapshots) count += static_cast<double>(values.size());
  bool zeros = false;
  for (std::size_t row = 0; row < data.times.size(); ++row) zeros |= data.row(row)[column] == 0;
  const double gain = zeros && domain != Domain::count ? k_gain_with_zeros : k_gain_a_value;
  double needed = log_likelihood(snapshots, best) + std::max(k_clear_gain, gain * count);
  for (const ColumnScale& scale : candidate_scales(data, column, domain)) {
    const double likelihood = log_likelihood(snapshots, scale);
    if (!(likelihood > needed)) continue;
    needed = likelihood;
    best = scale;
  }
  return best;
}

}  // namespace driftline::snapshots

#include "paths/linear/linear_fit.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

#include "base/random.hpp"
#include "paths/linear/fitting/innovations.hpp"

namespace driftline::paths::linear {
namespace {

// A few thousand values settle a few dozen parameters. A wide table shares that budget out.
constexpr std::size_t k_values_in_all = 8000;
constexpr std::size_t k_most_values = 4000;
constexpr std::size_t k_fewest_values = 400;

// Values that grow in proportion while small often grow steadily once large. One scale allows for
// that: it is logarithmic up to this quantile, and straight above.
constexpr double k_knee_quantile = 0.8;

constexpr int k_channels_a_step = 8;  // A table with more gets fewer scales and iterations.
constexpr int k_fold_iterations = 8;
constexpr std::size_t k_most_correlated = 48;
constexpr std::size_t k_correlation_rows = 20000;

}  // namespace

LinearFit::LinearFit(const table::Dataset& data, const DataStats& stats,
                     const std::vector<Domain>& domains, int iterations)
    : data_(data), order_(data.groups()) {
  shared_.clock = Clock::of(stats, data.schema.time_form);
  shared_.spacing = stats.usual_gap;
  shared_.layout = InputLayout::of(data, stats);
  shared_.factors = Factors::of(data);
  if (shared_.factors.count() > 0) separated_ = separate_factors(data, shared_.factors);
  std::iota(order_.begin(), order_.end(), 0);
  base::Random(0).shuffle(order_);

  const std::size_t count = channels().schema.coordinates.size();
  std::vector<ScaleChoice> scales{{true, k_knee_quantile}, {false}};
  if (count <= k_channels_a_step) scales.insert(scales.begin(), {true});
  for (std::size_t c = 0; c < count; ++c) {
    const bool factor = c >= domains.size();
    plans_.push_back(
        {.layout = &shared_.layout,
         .calendar = shared_.clock.calendar(data.schema.time_form),
         .domain = separated_ ? Domain::real : domains[c],
         .scales = scales,
         .most_values = factor
                            ? k_most_values
                            : std::clamp(k_values_in_all / count, k_fewest_values, k_most_values),
         .iterations = count > k_channels_a_step && !factor ? iterations / 3 : iterations});
  }
  fits_.resize(count);
}

int LinearFit::steps() const {
  return (static_cast<int>(fits_.size()) + k_channels_a_step - 1) / k_channels_a_step;
}

void LinearFit::step(int index, base::Executor& executor) {
  const int first = index * k_channels_a_step;
  executor.run(
      std::min(k_channels_a_step, static_cast<int>(fits_.size()) - first), [&](int task, int) {
        const CoordinatePlan& plan = plans_[first + task];
        fits_[first + task].emplace(observe(first + task, nullptr, 20 * plan.most_values), plan);
      });
}

Observations LinearFit::observe(std::size_t channel, const Fold* fold,
                                std::size_t most_values) const {
  Observations paths;
  std::size_t count = 0;
  for (const std::size_t path : order_) {
    const std::size_t first = data_.starts[path];
    const std::size_t end = fold != nullptr ? fold->training_ends[path] : data_.starts[path + 1];
    if (end == first) continue;
    const ObservedPath observed =
        observe_path(channels(), channel, first, end, shared_.clock, shared_.layout);
    const std::size_t length = observed.times.size();
    if (length == 0) continue;
    paths.push_back(observed.slice(length - std::min(length, most_values), length));
    count += length;
    if (count >= most_values) break;
  }
  return paths;
}

std::shared_ptr<const LinearModel> LinearFit::model(const Fold* fold, std::size_t most_values,
                                                    base::Executor& executor) const {
  auto model = std::make_shared<LinearModel>(shared_);
  model->coordinates.resize(fits_.size());
  executor.run(static_cast<int>(fits_.size()), [&](int c, int) {
    const Observations paths = observe(c, fold, std::max(most_values, plans_[c].most_values));
    // Parameters that were fitted to a small part of the data need no second fit to be fair.
    const bool refit = fold != nullptr && count_values(paths) < plans_[c].most_values;
    model->coordinates[c] = fits_[c]->finish(
        paths, refit ? std::min<int>(k_fold_iterations, plans_[c].iterations / 5) : 0);
  });
  const std::size_t d = data_.schema.coordinates.size();
  for (std::size_t f = d; f < fits_.size(); ++f) {
    model->factor_channels.push_back(model->coordinates[f].scales.front());
  }
  model->coordinates.resize(d);
  if (fold == nullptr && d > 1 && d <= k_most_correlated) {
    model->correlation_root = correlation_root(*model, executor);
  }
  return model;
}

Eigen::MatrixXd LinearFit::correlation_root(const LinearModel& model,
                                            base::Executor& executor) const {
  const auto d = static_cast<int>(model.coordinates.size());
  std::vector<Observations> paths(d);
  std::vector<Outcomes> outcomes(d);
  executor.run(d, [&](int c, int) {
    std::size_t rows = 0;
    const std::size_t most = 2 * k_correlation_rows / d;
    for (auto path = order_.begin(); path != order_.end() && rows < most; ++path) {
      const std::size_t first = data_.starts[*path];
      const std::size_t end = std::min(data_.starts[*path + 1], first + most);
      paths[c].push_back(observe_path(channels(), c, first, end, model.clock, model.layout));
      rows += end - first;
    }
    const ScaledChannel& best = model.coordinates[c].scales.front();
    outcomes[c] = filter_paths(best.channel, model.layout, transformed(paths[c], best.transform));
  });
  Eigen::MatrixXd correlation = Eigen::MatrixXd::Identity(d, d);
  for (int i = 0; i < d; ++i) {
    for (int j = 0; j < i; ++j) {
      correlation(i, j) = correlation(j, i) =
          innovation_correlation(paths[i], outcomes[i], paths[j], outcomes[j]);
    }
  }
  // Estimates made pair by pair need not fit together, so they are shrunk until they do.
  Eigen::LLT<Eigen::MatrixXd> factors(correlation);
  for (int tries = 0; factors.info() != Eigen::Success && tries < 1000; ++tries) {
    correlation *= 0.99;
    correlation.diagonal().setOnes();
    factors.compute(correlation);
  }
  return factors.matrixL();
}

std::set<WildCell> LinearFit::wild_cells() const {
  std::set<WildCell> cells;
  for (std::size_t c = 0; c < data_.schema.coordinates.size(); ++c) {
    for (const std::size_t row : fits_[c]->wild_rows()) {
      const std::size_t path =
          std::ranges::upper_bound(data_.starts, row) - data_.starts.begin() - 1;
      cells.insert({path, data_.times[row], c, data_.row(row)[c]});
    }
  }
  return cells;
}

}  // namespace driftline::paths::linear

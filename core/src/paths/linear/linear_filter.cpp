#include "paths/linear/linear_filter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "paths/query_walk.hpp"

namespace driftline::paths::linear {
namespace {

// Counts the rows of a query's path that all of its forecasts see.
std::size_t settled_rows(const table::Dataset& data, const PathQuery& query, double spacing) {
  const double* const first = data.times.data() + data.starts[query.path];
  return std::partition_point(first, data.times.data() + query.inputs_end,
                              [&](double time) {
                                return !query.times.empty() &&
                                       !base::not_after(query.times.front(), time, spacing);
                              }) -
         first;
}

// Queries that cut one path at later and later rows, as validation's do, share one pass through it.
Caveats answer_in_turn(const LinearModel& model, const table::Dataset& data,
                       std::span<const PathQuery> queries, Predictions& out) {
  LinearFilter history(model);
  Caveats caveats;
  std::size_t taken = 0;
  for (std::size_t q = 0; q < queries.size(); ++q) {
    const PathQuery& query = queries[q];
    if (taken == 0) history.restart(query.path);
    for (const std::size_t settled = settled_rows(data, query, model.spacing); taken < settled;
         ++taken) {
      const std::size_t row = data.starts[query.path] + taken;
      history.reach(data.times[row], data.row(row));
      history.measure(data.row(row));
    }
    const bool shared = q + 1 < queries.size() && queries[q + 1].path == query.path &&
                        settled_rows(data, queries[q + 1], model.spacing) >= taken;
    std::optional<LinearFilter> copy;
    LinearFilter& filter = shared ? copy.emplace(history) : history;
    walk_query(
        data, query, model.spacing,
        [&](std::size_t row) { filter.reach(data.times[row], data.row(row)); },
        [&](std::size_t row) { filter.measure(data.row(row)); },
        [&](std::size_t i) { filter.answer(query.times[i], out, query.first_row + i); }, taken);
    caveats.add(std::exchange(filter.caveats, {}));
    if (!shared) taken = 0;
  }
  return caveats;
}

}  // namespace

LinearFilter::LinearFilter(const LinearModel& model)
    : model_(&model),
      inputs_(model.layout),
      negative_(model.coordinates.size()),
      values_(model.coordinates.size() + model.factor_channels.size()) {
  for (const CoordinateModel& coordinate : model.coordinates) {
    firsts_.push_back(filters_.size());
    for (const ScaledChannel& scale : coordinate.scales) {
      filters_.emplace_back(scale.channel, model.layout);
    }
  }
  firsts_.push_back(filters_.size());
  for (const ScaledChannel& factor : model.factor_channels) {
    filters_.emplace_back(factor.channel, model.layout);
  }
  forecasts_.resize(filters_.size());
}

void LinearFilter::restart(std::size_t path) {
  path_ = path;
  time_.reset();
  if (model_->layout.size() > 0) inputs_ = Inputs(model_->layout);
  std::ranges::fill(negative_, 0);
}

double LinearFilter::position(double time) {
  const double now = model_->clock(time);
  if (time_) return now;
  for (ChannelFilter& filter : filters_) filter.start(now, now);
  return now;
}

std::pair<double, std::span<const double>> LinearFilter::moment(double time) {
  const double now = position(time);
  return {now, inputs_.at(now)};
}

void LinearFilter::reach(double time, std::span<const double> row) {
  inputs_.add_row(position(time), row.subspan(model_->coordinates.size()));
  time_ = time;
}

void LinearFilter::measure(std::span<const double> row,
                           const std::function<void(std::size_t)>& on_update) {
  const std::size_t d = model_->coordinates.size();
  std::ranges::copy(row.first(d), values_.begin());
  if (values_.size() > d) {
    model_->factors.separate(std::span(values_).first(d), std::span(values_).subspan(d));
  }
  const auto [now, inputs] = moment(*time_);
  const auto take = [&](std::size_t channel, const ScaledChannel& scale, double value) {
    const bool wild = filters_[channel].observe(now, inputs, scale.transform(value)).wild;
    if (!wild && on_update) on_update(channel);
    return wild;
  };
  for (std::size_t c = 0; c < d; ++c) {
    if (std::isnan(values_[c])) continue;
    const std::vector<ScaledChannel>& scales = model_->coordinates[c].scales;
    // A value is wild on every scale if it is on the likeliest, where it is judged best.
    if (take(firsts_[c], scales.front(), values_[c])) {
      caveats.wild.insert({path_, *time_, c, row[c]});
      continue;
    }
    for (std::size_t s = 1; s < scales.size(); ++s) take(firsts_[c] + s, scales[s], values_[c]);
    negative_[c] = values_[c] < 0 ? 1 : 0;
  }
  for (std::size_t f = 0; f < model_->factor_channels.size(); ++f) {
    if (!std::isnan(values_[d + f])) {
      take(firsts_[d] + f, model_->factor_channels[f], values_[d + f]);
    }
  }
}

void LinearFilter::combine(std::span<const Gaussian> channels, bool between, Predictions& out,
                           std::size_t row) const {
  const std::size_t d = model_->coordinates.size();
  for (std::size_t c = 0; c < d; ++c) {
    const std::span<double> cell = out.at(row, c);
    std::ranges::fill(cell, 0.0);
    const std::vector<ScaledChannel>& scales = model_->coordinates[c].scales;
    const bool plain_only = negative_[c] != 0 && std::ranges::any_of(scales, [](const auto& scale) {
                              return !scale.transform.logarithmic;
                            });
    for (std::size_t s = 0; s < scales.size(); ++s) {
      const Transform& transform = scales[s].transform;
      const double usual = between ? scales[s].fill_weight : scales[s].weight;
      const double weight = !plain_only ? usual : transform.logarithmic ? 0 : 1;
      if (weight == 0) continue;
      Gaussian z = channels[firsts_[c] + s];
      for (Eigen::Index f = 0; f < model_->factors.count(); ++f) {
        const Transform& own = model_->factor_channels[f].transform;
        const Gaussian& factor = channels[firsts_[d] + f];
        const double loading =
            model_->factors.loadings(static_cast<Eigen::Index>(c), f) / transform.scale;
        z.mean += loading * own.inverse(factor.mean);
        z.variance += std::pow(loading * own.scale, 2) * factor.variance;
      }
      cell[0] += weight * (between ? 1 : scales[s].smearing) * transform.mean(z);
      const double deviation = std::sqrt(z.variance);
      for (std::size_t q = 0; q < out.scores.size(); ++q) {
        cell[1 + q] += weight * transform.inverse(z.mean + out.scores[q] * deviation);
      }
    }
  }
}

void LinearFilter::answer(double time, Predictions& out, std::size_t row) {
  const auto [now, inputs] = moment(time);
  for (std::size_t i = 0; i < filters_.size(); ++i) {
    forecasts_[i] = filters_[i].forecast(now, inputs);
  }
  combine(forecasts_, false, out, row);
}

void LinearFilter::observe(double time, std::span<const double> row, Caveats& found) {
  reach(time, row);
  measure(row);
  found.add(std::exchange(caveats, {}));
}

void LinearFilter::forecast(std::span<const double> times, Predictions& out) {
  for (std::size_t i = 0; i < times.size(); ++i) answer(times[i], out, i);
}

void LinearFilter::remember(base::Memento& memento) {
  memento.values(time_);
  memento.arrays(negative_);
  inputs_.remember(memento);
  for (ChannelFilter& filter : filters_) filter.remember(memento);
}

std::unique_ptr<PathFilter> LinearModel::filter() const {
  return std::make_unique<LinearFilter>(*this);
}

void LinearModel::predict(const table::Dataset& data, std::span<const PathQuery> queries,
                          base::Executor& executor, Predictions& out) const {
  std::size_t paths = 1;
  for (std::size_t i = 1; i < queries.size(); ++i) {
    paths += queries[i].path != queries[i - 1].path ? 1 : 0;
  }
  share_queries(queries, std::max<std::size_t>(4, queries.size() / paths), executor, out.caveats,
                [&](std::span<const PathQuery> some, Caveats& caveats) {
                  caveats = answer_in_turn(*this, data, some, out);
                });
}

}  // namespace driftline::paths::linear

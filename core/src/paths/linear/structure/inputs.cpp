#include "paths/linear/structure/inputs.hpp"

#include <algorithm>
#include <cmath>

#include "base/times.hpp"
#include "training/fences.hpp"
#include "training/scaling.hpp"

namespace driftline::paths::linear {
namespace {

// Exponentials this far apart can add up to any smooth rise and fall.
constexpr double k_lifetime_ratio = 2.5;
constexpr int k_most_lifetimes = 10;
constexpr int k_most_exposures = 60;

// The lifetimes run from the shortest gaps to the span, which is 1.
std::vector<double> choose_lifetimes(const DataStats& stats, int events) {
  const double shortest =
      std::min(std::max(stats.fine_gap, stats.usual_gap / 30) / stats.span, 0.25);
  const int wanted =
      1 + static_cast<int>(std::ceil(-std::log(shortest) / std::log(k_lifetime_ratio)));
  const int count = std::clamp(std::min(wanted, k_most_exposures / events), 2, k_most_lifetimes);
  std::vector<double> lifetimes(count);
  for (int j = 0; j < count; ++j) lifetimes[j] = std::pow(shortest, 1 - j / (count - 1.0));
  return lifetimes;
}

}  // namespace

InputLayout InputLayout::of(const table::Dataset& data, const DataStats& stats) {
  const table::Schema& schema = data.schema;
  InputLayout layout{.events = static_cast<int>(schema.events.size()), .span = stats.span};
  if (layout.events > 0) layout.lifetimes = choose_lifetimes(stats, layout.events);
  if (schema.covariates.empty()) return layout;

  const training::Scaling scaling = training::Scaling::standardising(data);
  const std::vector<training::Fences> fences = training::find_fences(data);
  for (std::size_t j = 0; j < schema.covariates.size(); ++j) {
    const std::size_t column = schema.coordinates.size() + j;
    double least = 0;
    double most = 0;
    for (std::size_t row = 0; row < data.times.size(); ++row) {
      const double value = data.row(row)[column];
      if (std::isnan(value) || fences[column].excludes(value)) continue;
      least = std::min<double>(least, scaling.apply(column, value));
      most = std::max<double>(most, scaling.apply(column, value));
    }
    layout.centre.push_back(scaling.centre[column]);
    layout.scale.push_back(scaling.scale[column]);
    layout.least.push_back(least);
    layout.most.push_back(most);
    if (schema.covariates[j] == schema.infusion) layout.infusion = static_cast<int>(j);
  }
  return layout;
}

Inputs::Inputs(const InputLayout& layout)
    : layout_(&layout), values_(layout.size()), amounts_(layout.events), later_(layout.size()) {}

void Inputs::add_row(double time, std::span<const double> cells) {
  if (values_.empty()) return;
  std::ranges::copy(at(time), values_.begin());
  time_ = time;
  started_ = true;
  const int covariates = layout_->covariates();
  for (int j = 0; j < covariates; ++j) {
    if (std::isnan(cells[j])) continue;
    if (j == layout_->infusion) {
      rate_ = cells[j] * layout_->span;
    } else {
      values_[j] = (cells[j] - layout_->centre[j]) / layout_->scale[j];
    }
  }
  for (int e = 0; e < layout_->events; ++e) {
    amounts_[e] = std::isnan(cells[covariates + e]) ? 0 : cells[covariates + e];
  }
}

std::span<const double> Inputs::at(double time) {
  if (!started_ || layout_->events == 0 ||
      base::not_after(time, time_, layout_->lifetimes.front())) {
    return values_;
  }
  later_ = values_;
  for (std::size_t j = 0; j < layout_->lifetimes.size(); ++j) {
    const double lifetime = layout_->lifetimes[j];
    const double kept = std::exp((time_ - time) / lifetime);
    for (int e = 0; e < layout_->events; ++e) {
      double& exposure = later_[layout_->covariates() + e * layout_->lifetimes.size() + j];
      exposure = (exposure + amounts_[e]) * kept + (e == 0 ? rate_ * lifetime * (1 - kept) : 0);
    }
  }
  return later_;
}

}  // namespace driftline::paths::linear

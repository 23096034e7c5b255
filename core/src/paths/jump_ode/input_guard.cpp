#include "paths/jump_ode/input_guard.hpp"

#include <algorithm>
#include <numeric>

namespace driftline::paths::jump_ode {
namespace {

// A network extrapolates in its conditions far worse than in time, where it has learned a law.
constexpr double k_condition_novelty = 4;
constexpr double k_stray_share = 0.02;

}  // namespace

InputLimits InputLimits::of(const table::Dataset& data, std::vector<ChangeLimit> changes) {
  const table::Schema& schema = data.schema;
  const std::size_t d = schema.coordinates.size();
  const std::size_t covariates = schema.covariates.size();
  InputLimits limits{std::vector<ChangeLimit>(d), std::vector(covariates + 1, 0.0),
                     std::vector(covariates + 1, 0.0), std::vector(schema.width() - d, 0.0)};
  for (std::size_t j = 0; j < limits.exposure_weights.size(); ++j) {
    if (j < covariates && schema.covariates[j] != schema.infusion) continue;
    double largest = 0;
    for (std::size_t row = 0; row < data.times.size(); ++row) {
      largest = std::fmax(largest, std::abs(data.row(row)[d + j]));
    }
    limits.exposure_weights[j] = largest > 0 ? 1 / largest : 0;
  }
  std::vector<double> least(covariates + 1, NAN);
  std::vector<double> most = least;
  Caveats none;
  std::vector<double> exposures;  // It has one for each measured row.
  for (std::size_t path = 0; path < data.groups() && schema.width() > d; ++path) {
    InputGuard guard(limits);
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      guard.admit(path, data.times[row], data.row(row), false, none);
      for (std::size_t j = 0; j <= covariates; ++j) {
        least[j] = std::fmin(least[j], guard.conditions()[j]);
        most[j] = std::fmax(most[j], guard.conditions()[j]);
      }
      if (std::ranges::any_of(data.row(row).first(d), [](double x) { return !std::isnan(x); })) {
        exposures.push_back(guard.conditions().back());
      }
    }
  }
  // A few stray measurements do not teach a network what happens with no exposure.
  const auto unexposed = static_cast<double>(std::erase(exposures, 0.0));
  if (unexposed < k_stray_share * static_cast<double>(exposures.size())) {
    least.back() = std::ranges::min(exposures);
  }
  for (std::size_t j = 0; j <= covariates; ++j) {
    if (std::isnan(least[j])) continue;
    limits.least[j] = least[j];
    limits.most[j] = most[j];
  }
  limits.changes = std::move(changes);
  return limits;
}

void InputLimits::save(storage::ModelFile& file) const {
  save_change_limits(changes, file);
  file.set_numbers("condition_least", least);
  file.set_numbers("condition_most", most);
  file.set_numbers("exposure_weights", exposure_weights);
}

InputLimits InputLimits::load(const storage::ModelFile& file, const table::Schema& schema) {
  const std::size_t d = schema.coordinates.size();
  const std::size_t conditions = schema.covariates.size() + 1;
  return {load_change_limits(file, d), file.numbers("condition_least", conditions),
          file.numbers("condition_most", conditions),
          file.numbers("exposure_weights", schema.width() - d)};
}

InputGuard::InputGuard(const InputLimits& limits)
    : limits_(&limits),
      screens_(limits.changes.size()),
      largest_(limits.exposure_weights.size()),
      conditions_(limits.least.size(), NAN) {
  conditions_.back() = 0;
}

std::span<const double> InputGuard::admit(std::size_t path, double time,
                                          std::span<const double> row, bool visible,
                                          Caveats& caveats) {
  row_.assign(row.begin(), row.end());
  const std::size_t d = screens_.size();
  for (std::size_t c = 0; c < d; ++c) {
    if (std::isnan(row[c]) || (visible && screens_[c].accepts(limits_->changes[c], time, row[c]))) {
      continue;
    }
    if (visible) caveats.wild.insert({path, time, c, row[c]});
    row_[c] = NAN;
  }
  for (std::size_t j = 0; j < largest_.size(); ++j) {
    const double cell = row[d + j];
    if (std::isnan(cell)) continue;
    if (j + 1 < conditions_.size()) conditions_[j] = cell;
    const double size = std::abs(cell) * limits_->exposure_weights[j];
    largest_[j] = std::max(largest_[j], size);
    if (size > 0) std::ranges::for_each(screens_, &WildScreen::forget);
  }
  conditions_.back() = std::accumulate(largest_.begin(), largest_.end(), 0.0);
  return row_;
}

float InputGuard::novelty() const {
  double furthest = 0;
  for (std::size_t j = 0; j < conditions_.size(); ++j) {
    const double least = limits_->least[j];
    const double most = limits_->most[j];
    // No exposure at all is as new as can be, however wide the range of training was.
    const double below =
        (least - conditions_[j]) / (j + 1 == conditions_.size() ? least : most - least);
    furthest = std::fmax(furthest, std::fmax(below, (conditions_[j] - most) / (most - least)));
  }
  return static_cast<float>(std::min(k_condition_novelty * furthest, 1e6));
}

}  // namespace driftline::paths::jump_ode

#include "paths/jump_ode/rollout/scaled_rows.hpp"

#include <cmath>
#include <limits>

namespace driftline::paths::jump_ode {

ScaledRows::ScaledRows(const Shape& shape, const training::Scaling& scaling)
    : scaling_(scaling),
      width_(shape.columns()),
      first_event_(shape.coordinates + shape.covariates),
      unmeasured_(shape.coordinates, std::numeric_limits<float>::quiet_NaN()) {}

ScaledRows::ScaledRows(const Shape& shape, const training::Scaling& scaling,
                       const table::Dataset& data)
    : ScaledRows(shape, scaling) {
  values_.reserve(data.values.size());
  contents_.reserve(data.times.size());
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      append(data.row(row), row > data.starts[path]);
    }
  }
}

void ScaledRows::append(std::span<const double> row, bool continues) {
  Content& content = contents_.emplace_back();
  for (std::size_t column = 0; column < width_; ++column) {
    const bool present = !std::isnan(row[column]);
    float value = scaling_.apply(column, row[column]);
    if (column < unmeasured_.size()) {
      content.measured |= present;
    } else if (column < first_event_) {
      const float held = continues ? values_[values_.size() - width_] : 0;
      content.new_covariates |= present && (value != held || !continues);
      if (!present) value = held;
    } else {
      if (!present) value = 0;
      content.events |= value != 0;
    }
    values_.push_back(value);
  }
}

void ScaledRows::clear() {
  values_.clear();
  contents_.clear();
}

void ScaledRows::keep_only_last() {
  values_.erase(values_.begin(), values_.end() - static_cast<std::ptrdiff_t>(width_));
  contents_.erase(contents_.begin(), contents_.end() - 1);
}

}  // namespace driftline::paths::jump_ode

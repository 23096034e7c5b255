#include "snapshots/drift_tape.hpp"

#include <algorithm>

#include "snapshots/row_loops.hpp"

namespace driftline {

DriftTape::DriftTape(const Sde& sde)
    : sde_(sde),
      polynomial_(sde.polynomial, sde.parameters),
      network_(sde.network, sde.parameters),
      factors_(sde.shape.variables()),
      factor_slopes_(factors_.size()) {}

void DriftTape::reset(float* gradient) {
  polynomial_.reset(gradient);
  network_.reset(gradient);
}

Rows DriftTape::forward(Rows points, int count, const float* times, int time_stride) {
  const int dimension = sde_.shape.dimension;
  const Rows terms = polynomial_.push(count);
  copy_rows(points, count, dimension, terms);
  if (sde_.shape.timed) {
    // Outside the trained times the drift stays as it was at the nearest of them.
    constexpr auto k_middle = static_cast<float>(k_span / 2);
    const auto pace = static_cast<float>(k_span / sde_.span);
    for (int row = 0; row < count; ++row) {
      terms[row][dimension] =
          std::clamp(pace * times[row * time_stride] - k_middle, -k_middle, k_middle);
    }
  }
  if (!sde_.monomials.empty()) expand(terms, count);
  const Rows drift = polynomial_.forward();
  if (!sde_.network.empty()) {
    copy_rows(terms, count, sde_.shape.variables(), network_.push(count));
    add_rows(network_.forward(), count, dimension, drift);
  }
  return drift;
}

void DriftTape::backward(Rows drift_slopes, int count, Rows point_slopes) {
  const int dimension = sde_.shape.dimension;
  const bool wanted = point_slopes.data != nullptr;
  copy_rows(drift_slopes, count, dimension, polynomial_.pop(count));
  if (!sde_.network.empty()) {
    copy_rows(drift_slopes, count, dimension, network_.pop(count));
    const Rows slopes = network_.backward(wanted ? dimension : 0);
    if (wanted) add_rows(slopes, count, dimension, point_slopes);
  }
  if (!wanted) return;
  const Rows slopes = polynomial_.backward(sde_.polynomial.inputs());
  if (!sde_.monomials.empty()) contract(polynomial_.input(), slopes, count);
  add_rows(slopes, count, dimension, point_slopes);
}

void DriftTape::flush() {
  polynomial_.flush();
  network_.flush();
}

void DriftTape::bound(const float* variables) {
  for (std::size_t v = 0; v < factors_.size(); ++v) {
    factors_[v] =
        k_factor_scale * std::min(std::max(variables[v], sde_.lowest[v]), sde_.highest[v]);
  }
}

// Fills in the monomials after the variables.
void DriftTape::expand(Rows terms, int count) {
  const int variables = sde_.shape.variables();
  for (int row = 0; row < count; ++row) {
    bound(terms[row]);
    float* next = terms[row] + variables;
    for (const auto [term, variable] : sde_.monomials) {
      *next++ = (term < variables ? factors_[term] : terms[row][term]) * factors_[variable];
    }
  }
}

// Adds the monomials' slopes to those of the variables.
void DriftTape::contract(Rows terms, Rows term_slopes, int count) {
  const int variables = sde_.shape.variables();
  for (int row = 0; row < count; ++row) {
    const float* values = terms[row];
    float* slopes = term_slopes[row];
    bound(values);
    for (int m = static_cast<int>(sde_.monomials.size()); m-- > 0;) {
      const auto [term, variable] = sde_.monomials[m];
      const float slope = slopes[variables + m];
      (term < variables ? factor_slopes_[term] : slopes[term]) += slope * factors_[variable];
      factor_slopes_[variable] += slope * (term < variables ? factors_[term] : values[term]);
    }
    for (int v = 0; v < variables; ++v) {
      if (factors_[v] == k_factor_scale * values[v]) {
        slopes[v] += k_factor_scale * factor_slopes_[v];
      }
      factor_slopes_[v] = 0;
    }
  }
}

}  // namespace driftline

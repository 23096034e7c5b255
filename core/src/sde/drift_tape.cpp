#include "sde/drift_tape.hpp"

#include <algorithm>

#include "sde/row_loops.hpp"

namespace driftline::sde {

DriftTape::DriftTape(const Sde& sde)
    : sde_(sde),
      polynomial_(sde.polynomial, sde.parameters),
      network_(sde.network, sde.parameters),
      factors_(sde.shape.variables()),
      factor_grads_(factors_.size()) {}

void DriftTape::reset(float* gradient) {
  polynomial_.reset(gradient);
  network_.reset(gradient);
}

nn::Rows DriftTape::forward(nn::Rows points, int count, const float* times, int time_stride) {
  const int dimension = sde_.shape.dimension;
  const nn::Rows terms = polynomial_.push(count);
  copy_rows(points, count, dimension, terms);
  const int covariates = sde_.shape.covariates;
  for (int row = 0; covariates > 0 && row < count; ++row) {
    std::copy_n(covariates_[row], covariates, terms[row] + dimension);
  }
  if (sde_.shape.timed) {
    // Outside the trained times the drift stays as it was at the nearest of them.
    constexpr auto k_middle = static_cast<float>(k_span / 2);
    const auto pace = static_cast<float>(k_span / sde_.span);
    for (int row = 0; row < count; ++row) {
      terms[row][dimension + covariates] =
          std::clamp(pace * times[row * time_stride] - k_middle, -k_middle, k_middle);
    }
  }
  if (!sde_.monomials.empty()) expand(terms, count);
  const nn::Rows drift = polynomial_.forward();
  if (!sde_.network.empty()) {
    copy_rows(terms, count, sde_.shape.variables(), network_.push(count));
    add_rows(network_.forward(), count, dimension, drift);
  }
  return drift;
}

void DriftTape::backward(nn::Rows drift_grads, int count, nn::Rows point_grads) {
  const int dimension = sde_.shape.dimension;
  const bool wanted = point_grads.data != nullptr;
  copy_rows(drift_grads, count, dimension, polynomial_.pop(count));
  if (!sde_.network.empty()) {
    copy_rows(drift_grads, count, dimension, network_.pop(count));
    const nn::Rows grads = network_.backward(wanted ? dimension : 0);
    if (wanted) add_rows(grads, count, dimension, point_grads);
  }
  if (!wanted) return;
  const nn::Rows grads = polynomial_.backward(sde_.polynomial.inputs());
  if (!sde_.monomials.empty()) contract(polynomial_.input(), grads, count);
  add_rows(grads, count, dimension, point_grads);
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
void DriftTape::expand(nn::Rows terms, int count) {
  const int variables = sde_.shape.variables();
  for (int row = 0; row < count; ++row) {
    bound(terms[row]);
    float* next = terms[row] + variables;
    for (const auto [term, variable] : sde_.monomials) {
      *next++ = (term < variables ? factors_[term] : terms[row][term]) * factors_[variable];
    }
  }
}

// Adds the monomials' gradients to those of the variables.
void DriftTape::contract(nn::Rows terms, nn::Rows term_grads, int count) {
  const int variables = sde_.shape.variables();
  for (int row = 0; row < count; ++row) {
    const float* values = terms[row];
    float* grads = term_grads[row];
    bound(values);
    for (int m = static_cast<int>(sde_.monomials.size()); m-- > 0;) {
      const auto [term, variable] = sde_.monomials[m];
      const float grad = grads[variables + m];
      (term < variables ? factor_grads_[term] : grads[term]) += grad * factors_[variable];
      factor_grads_[variable] += grad * (term < variables ? factors_[term] : values[term]);
    }
    for (int v = 0; v < variables; ++v) {
      if (factors_[v] == k_factor_scale * values[v]) {
        grads[v] += k_factor_scale * factor_grads_[v];
      }
      factor_grads_[v] = 0;
    }
  }
}

}  // namespace driftline::sde

#pragma once

#include <span>
#include <vector>

#include "base/memento.hpp"
#include "paths/jump_ode/model/jump_ode.hpp"

namespace driftline::paths::jump_ode {

struct Content {
  bool measured = false;
  bool new_covariates = false;
  bool events = false;
};

// Holds rows as the networks take them: scaled, with covariates held and absent events zero.
class ScaledRows {
 public:
  ScaledRows(const Shape& shape, const training::Scaling& scaling);
  ScaledRows(const Shape& shape, const training::Scaling& scaling, const table::Dataset& data);

  // `continues` is whether the row belongs to the same path as the one before it.
  void append(std::span<const double> row, bool continues);
  void keep_only_last();
  void clear();
  void remember(base::Memento& memento) { memento.arrays(values_, contents_); }

  [[nodiscard]] std::size_t size() const { return contents_.size(); }
  [[nodiscard]] const Content& content(std::size_t row) const { return contents_[row]; }
  [[nodiscard]] const float* coordinates(std::size_t row) const { return &values_[row * width_]; }
  [[nodiscard]] const float* context(std::size_t row) const {
    return coordinates(row) + unmeasured_.size();
  }

  // Returns a row in which no coordinate is observed.
  [[nodiscard]] const float* unmeasured() const { return unmeasured_.data(); }

 private:
  training::Scaling scaling_;
  std::size_t width_;
  std::size_t first_event_;
  std::vector<float> unmeasured_;
  std::vector<float> values_;
  std::vector<Content> contents_;
};

}  // namespace driftline::paths::jump_ode

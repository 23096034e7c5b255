#pragma once

#include <span>
#include <vector>

#include "base/memento.hpp"

namespace driftline::paths::jump_ode {

// This is the signature of a piecewise linear path: levels 1 to `level`, each in lexicographic
// order.
class Signature {
 public:
  Signature() = default;
  Signature(int dimension, int level);

  // Throws `limit` where the terms are too many to be a network's inputs.
  [[nodiscard]] static int size(int dimension, int level);

  void clear();
  void remember(base::Memento& memento) { memento.arrays(terms_); }

  // Appends a straight piece, by Chen's identity.
  void extend(std::span<const float> increment);

  [[nodiscard]] const std::vector<float>& terms() const { return terms_; }

 private:
  int level_ = 0;
  std::vector<float> terms_;
  std::vector<float> scratch_;
};

}  // namespace driftline::paths::jump_ode

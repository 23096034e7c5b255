#include "paths/jump_ode/model/signature.hpp"

#include <algorithm>
#include <string>

#include "driftline/error.hpp"

namespace driftline::paths::jump_ode {

Signature::Signature(int dimension, int level)
    : level_(level), terms_(size(dimension, level)), scratch_(terms_.size()) {}

int Signature::size(int dimension, int level) {
  constexpr double k_most_terms = 20000;
  double total = 0;
  for (int i = 0; i < level; ++i) total = (total + 1) * dimension;
  if (total > k_most_terms) {
    throw Error(ErrorCode::limit, "`signature` is " + std::to_string(level) +
                                      ", which gives more than 20,000 terms for these columns");
  }
  return static_cast<int>(total);
}

void Signature::clear() { std::fill(terms_.begin(), terms_.end(), 0.F); }

// Level n gains S(n-1) x + S(n-2) x^2/2! + ... + x^n/n!, here in Horner's form. The top level goes
// first, because it reads the lower ones as they were.
void Signature::extend(std::span<const float> increment) {
  const std::size_t dimension = increment.size();
  for (int level = level_; level > 0; --level) {
    scratch_[0] = 1;
    std::size_t count = 1;
    float* terms = terms_.data();
    for (int inner = 1; inner <= level; ++inner) {
      const float share = 1.F / static_cast<float>(level - inner + 1);
      for (std::size_t word = count; word-- > 0;) {
        const float prefix = scratch_[word] * share;
        for (std::size_t letter = 0; letter < dimension; ++letter) {
          const std::size_t at = word * dimension + letter;
          scratch_[at] = terms[at] + prefix * increment[letter];
        }
      }
      count *= dimension;
      if (inner == level) std::copy_n(scratch_.begin(), count, terms);
      terms += count;
    }
  }
}

}  // namespace driftline::paths::jump_ode

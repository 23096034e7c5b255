#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace driftline::base {

// This is SplitMix64. The standard distributions differ between libraries; these do not. A
// generator is cheap to make, so each piece of work seeds its own from its place (seed, step,
// path), and neither threads nor resuming need any generator's state.
class Random {
 public:
  template <class... Places>
  explicit Random(std::uint64_t seed, Places... places) : state_(seed) {
    state_ = bits();
    ((state_ += static_cast<std::uint64_t>(places), state_ = bits()), ...);
  }

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
  }

  // Returns a number in [0, 1).
  double uniform() {
    return static_cast<double>(static_cast<std::int64_t>(bits() >> 11)) * 0x1p-53;
  }

  // Returns a number in [0, count).
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
  }

  double exponential() { return -std::log(1 - uniform()); }

  // Marsaglia's polar method gives two at a time.
  double normal() {
    if (std::exchange(has_spare_, false)) return spare_;
    while (true) {
      const double u = 2 * uniform() - 1;
      const double v = 2 * uniform() - 1;
      const double square = u * u + v * v;
      if (square >= 1 || square == 0) continue;
      const double factor = std::sqrt(-2 * std::log(square) / square);
      spare_ = v * factor;
      has_spare_ = true;
      return u * factor;
    }
  }

  template <class Range>
  void shuffle(Range& items) {
    for (std::size_t left = items.size(); left > 1; --left) {
      std::swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  std::uint64_t state_;
  double spare_ = 0;
  bool has_spare_ = false;
};

}  // namespace driftline::base

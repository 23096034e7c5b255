#include "storage/checksum.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace driftline::storage {
namespace {

// Saved files depend on these constants, so they must never change.
constexpr std::uint64_t k_golden_ratio = 0x9E3779B97F4A7C15U;

// The finaliser of SplitMix64.
std::uint64_t mix(std::uint64_t z) {
  z += k_golden_ratio;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

}  // namespace

void Checksum::add_bytes(std::span<const std::byte> bytes) {
  hash_ = mix(mix(mix(hash_) + bytes.size()));
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    hash_ = std::rotl((hash_ ^ word) * k_golden_ratio, 29);
  }
}

}  // namespace driftline::storage

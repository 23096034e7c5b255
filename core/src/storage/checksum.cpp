#include "storage/checksum.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/random.hpp"

namespace driftline::storage {

void Checksum::add_bytes(std::span<const std::byte> bytes) {
  hash_ = base::Random(hash_, bytes.size()).bits();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes.data() + at, std::min(sizeof word, bytes.size() - at));
    hash_ = std::rotl((hash_ ^ word) * 0x9E3779B97F4A7C15U, 29);
  }
}

}  // namespace driftline::storage

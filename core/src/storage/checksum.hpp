#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

namespace driftline::storage {

// A quick hash that notices accidents, not forgery.
class Checksum {
 public:
  template <class Contiguous>
  void add(const Contiguous& items) {
    add_bytes(std::as_bytes(std::span(items)));
  }
  [[nodiscard]] std::string text() const { return std::to_string(hash_); }

 private:
  void add_bytes(std::span<const std::byte> bytes);

  std::uint64_t hash_ = 0;
};

}  // namespace driftline::storage

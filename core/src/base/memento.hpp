#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

namespace driftline::base {

// Copies some variables into one block of bytes, or back out of it. An object lists its variables
// once for both directions, and its arrays must keep their sizes. The bytes never leave the
// process.
class Memento {
 public:
  enum class Direction { save, restore };

  Memento(std::vector<std::byte>& bytes, Direction direction)
      : bytes_(bytes), direction_(direction) {}

  template <class... Values>
  void values(Values&... values) {
    (array(std::span(&values, 1)), ...);
  }

  template <class... Arrays>
  void arrays(Arrays&... arrays) {
    (array(std::span(arrays.data(), static_cast<std::size_t>(arrays.size()))), ...);
  }

 private:
  template <class T>
  void array(std::span<T> items) {
    static_assert(std::is_trivially_copyable_v<T>);
    const std::size_t size = items.size_bytes();
    if (size == 0) return;
    if (direction_ == Direction::restore) {
      std::memcpy(items.data(), &bytes_[place_], size);
    } else {
      if (bytes_.size() < place_ + size) bytes_.resize(place_ + size);
      std::memcpy(&bytes_[place_], items.data(), size);
    }
    place_ += size;
  }

  std::vector<std::byte>& bytes_;
  Direction direction_;
  std::size_t place_ = 0;
};

}  // namespace driftline::base

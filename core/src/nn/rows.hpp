#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <vector>

namespace driftline::nn {

// Rows are padded to the widest vector of any instruction set, so kernels need no scalar tails.
inline constexpr int k_row_padding = 16;

constexpr int padded(int columns) {
  return (columns + k_row_padding - 1) / k_row_padding * k_row_padding;
}

template <class T>
struct RowAllocator {
  using value_type = T;
  static constexpr std::align_val_t k_alignment{k_row_padding * sizeof(float)};

  RowAllocator() = default;
  template <class U>
  explicit RowAllocator(const RowAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), k_alignment)); }
  void deallocate(T* data, std::size_t /*n*/) { ::operator delete(data, k_alignment); }
  bool operator==(const RowAllocator&) const = default;
};

using Floats = std::vector<float, RowAllocator<float>>;

// A view of padded rows, one sample a row.
struct Rows {
  float* data = nullptr;
  std::ptrdiff_t stride = 0;

  float* operator[](std::ptrdiff_t row) const { return data + row * stride; }
};

// Padded rows that own their memory. It only ever grows, so a reused one stops allocating.
class Matrix {
 public:
  explicit Matrix(int columns = 0, std::size_t rows = 0) : stride_(padded(columns)) { grow(rows); }

  // Makes room for this many rows, and keeps those that are there. New ones are zero.
  void grow(std::size_t rows) {
    if (rows * stride_ > values_.size()) values_.resize(rows * stride_);
  }

  // Returns the first rows, grown if need be, and set to zero.
  Rows zeros(std::size_t rows) {
    grow(rows);
    std::fill_n(values_.data(), rows * stride_, 0.F);
    return from(0);
  }

  [[nodiscard]] std::ptrdiff_t stride() const { return stride_; }
  [[nodiscard]] Rows from(std::ptrdiff_t row) { return {(*this)[row], stride_}; }
  float* operator[](std::ptrdiff_t row) { return values_.data() + row * stride_; }
  const float* operator[](std::ptrdiff_t row) const { return values_.data() + row * stride_; }
  [[nodiscard]] Floats& values() { return values_; }

 private:
  std::ptrdiff_t stride_;
  Floats values_;
};

}  // namespace driftline::nn

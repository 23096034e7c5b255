#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace driftline::nn {

// This says what becomes of each entry of A B.
enum class Finish {
  store,      // C = A B + bias
  tanh,       // C = tanh(A B + bias)
  add,        // C += A B
  tanh_grad,  // C = A B times the slope of tanh where it gave `activations`
};

// C (rows x columns) comes from A (rows x depth) and B (depth x columns). B, C and the bias are
// padded rows, whose padding may be read and written. A row of C does not depend on the other rows,
// to the last bit: this is why neither the batch nor the thread count changes a result.
struct Product {
  const float* a = nullptr;
  std::ptrdiff_t a_stride = 0;
  const float* b = nullptr;
  std::ptrdiff_t b_stride = 0;
  float* c = nullptr;
  std::ptrdiff_t c_stride = 0;
  int rows = 0;
  int columns = 0;
  int depth = 0;
  bool transpose_a = false;  // A is stored as depth x rows.
  Finish finish = Finish::store;
  const float* bias = nullptr;
  const float* activations = nullptr;  // They are laid out as C is.
  float keep = 1;                      // Below 1, the activations went through `drop`.
};

// These are one instruction set's kernels. Counts are rounded up to whole vectors, so arrays must
// be padded.
struct Kernels {
  const char* name;
  void (*multiply)(const Product& product);
  void (*tanh)(float* values, std::size_t count);
  // Zeroes each value with chance 1 - keep, and divides the others by keep.
  void (*drop)(float* values, std::size_t count, float keep, std::uint32_t seed);
  // A jet is blocks of `count` floats: values, second-order terms, then the slopes along each of
  // `directions`. Takes the jet `sums` through tanh into `out`, whose first block is there already.
  void (*tanh_jet)(const float* sums, float* out, std::size_t count, int directions);
  // Turns a loss's slopes in `out` into its slopes in `sums`, in place.
  void (*tanh_jet_grads)(const float* sums, const float* out, float* grads, std::size_t count,
                         int directions);
  // Does `rounds` of arithmetic that never touches memory and returns the count of operations.
  double (*peak)(int rounds);
};

// Those that this processor can run, the fastest last.
[[nodiscard]] std::vector<const Kernels*> available_kernels();
[[nodiscard]] const Kernels& kernels();

void transpose(const float* from, std::ptrdiff_t from_stride, int rows, int columns, float* to,
               std::ptrdiff_t to_stride);

}  // namespace driftline::nn

#include "nn/kernels.hpp"

#include <algorithm>

#ifdef __x86_64__
#include <xsimd/config/xsimd_cpuid.hpp>
#endif

namespace driftline::nn {

extern const Kernels k_baseline_kernels;
extern const Kernels k_avx2_kernels;
extern const Kernels k_avx512_kernels;

std::vector<const Kernels*> available_kernels() {
  std::vector<const Kernels*> found{&k_baseline_kernels};
#ifdef __x86_64__
  const auto processor = xsimd::available_architectures();
  if (processor.fma3_avx2) found.push_back(&k_avx2_kernels);
  if (processor.avx512dq) found.push_back(&k_avx512_kernels);
#endif
  return found;
}

const Kernels& kernels() {
  static const Kernels& fastest = *available_kernels().back();
  return fastest;
}

void transpose(const float* from, std::ptrdiff_t from_stride, int rows, int columns, float* to,
               std::ptrdiff_t to_stride) {
  constexpr int k_band = 16;  // This is one cache line of the target.
  for (int first = 0; first < rows; first += k_band) {
    const int last = std::min(rows, first + k_band);
    for (int column = 0; column < columns; ++column) {
      for (int row = first; row < last; ++row) {
        to[column * to_stride + row] = from[row * from_stride + column];
      }
    }
  }
}

}  // namespace driftline::nn

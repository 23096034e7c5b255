// Prints, for each instruction set, the GFLOP/s of a 200 x 400 by 400 x 192 product and of the
// peak.
#include <cstdio>

#include "nn/kernels.hpp"
#include "nn/rows.hpp"
#include "timing.hpp"

int main() {
  using namespace driftline;
  nn::Matrix a(400, 200);
  nn::Matrix b(192, 400);
  nn::Matrix c(192, 200);
  for (nn::Matrix* matrix : {&a, &b}) {
    std::fill(matrix->values().begin(), matrix->values().end(), 0.5F);
  }
  for (const nn::Kernels* kernel : nn::available_kernels()) {
    const nn::Product product{a[0], a.stride(), b[0], b.stride(), c[0], c.stride(), 200, 192, 400};
    const double seconds = median_seconds([&] { kernel->multiply(product); });
    double operations = 0;
    const double peak_seconds = median_seconds([&] { operations = kernel->peak(100000); }, 0.2);
    std::printf("%s %.1f %.1f\n", kernel->name, 2e-9 * 200 * 400 * 192 / seconds,
                1e-9 * operations / peak_seconds);
  }
}

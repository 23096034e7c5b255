// Compiled once for each instruction set. The linker merges inline functions of one name, so this
// file calls only its own functions and xsimd's, whose names include the instruction set.
#include <xsimd/xsimd.hpp>

#include "nn/kernels.hpp"

#define INLINE [[gnu::always_inline]] inline
#define UNROLLED _Pragma("GCC unroll 16")

namespace driftline::nn {
namespace {

using Vector = xsimd::batch<float>;
using Bits = xsimd::batch<std::uint32_t>;
constexpr int k_lanes = Vector::size;

// A tile of C stays in registers, of which AVX-512 and Arm have 32 and the others 16. Without a
// fused multiply-add, the products need registers too.
#if XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64
constexpr int k_tile_vectors = 4;
constexpr int k_tile_rows = 6;
#elif XSIMD_WITH_FMA3_AVX2
constexpr int k_tile_vectors = 2;
constexpr int k_tile_rows = 6;
#elif XSIMD_WITH_SSE2
constexpr int k_tile_vectors = 4;  // With no broadcasting load, rows cost more than vectors.
constexpr int k_tile_rows = 2;
#else
constexpr int k_tile_vectors = 2;
constexpr int k_tile_rows = 4;
#endif

// A tile with fewer sums than this waits on the latency of adding.
constexpr int k_busy_sums = 8;

// Lambert's continued fraction, cut after nine terms, is within 7e-6. It reaches 1 at the clamp.
INLINE Vector tanh(Vector x) {
  x = xsimd::min(xsimd::max(x, Vector(-6.297F)), Vector(6.297F));
  const Vector s = x * x;
  Vector top = s + 990.F;
  Vector bottom = xsimd::fma(s, Vector(45.F), Vector(13860.F));
  top = xsimd::fma(top, s, Vector(135135.F));
  bottom = xsimd::fma(bottom, s, Vector(945945.F));
  top = xsimd::fma(top, s, Vector(4729725.F));
  bottom = xsimd::fma(bottom, s, Vector(16216200.F));
  top = xsimd::fma(top, s, Vector(34459425.F));
  bottom = xsimd::fma(bottom, s, Vector(34459425.F));
  return x * top / bottom;
}

template <int Rows, int Vectors, class Change>
INLINE void store(Vector (&sums)[Rows][Vectors], float* c, std::ptrdiff_t stride, Change change) {
  UNROLLED for (int r = 0; r < Rows; ++r) {
    UNROLLED for (int v = 0; v < Vectors; ++v) {
      const std::ptrdiff_t at = r * stride + v * k_lanes;
      change(sums[r][v], at).store_unaligned(c + at);
    }
  }
}

template <int Rows, int Vectors>
INLINE void finish(const Product& p, Vector (&sums)[Rows][Vectors], std::ptrdiff_t corner) {
  float* const c = p.c + corner;
  switch (p.finish) {
    case Finish::store:
      return store(sums, c, p.c_stride, [](Vector sum, std::ptrdiff_t) { return sum; });
    case Finish::tanh:
      return store(sums, c, p.c_stride, [](Vector sum, std::ptrdiff_t) { return tanh(sum); });
    case Finish::add:
      return store(sums, c, p.c_stride, [c](Vector sum, std::ptrdiff_t at) {
        return sum + Vector::load_unaligned(c + at);
      });
    case Finish::tanh_grad: {
      // A kept activation is tanh / keep, and a dropped one is minus zero, which no sum gives.
      const float* const activations = p.activations + corner;
      const Vector keep(p.keep);
      const Vector boost(1 / p.keep);
      const Bits minus_zero(0x80000000U);
      return store(sums, c, p.c_stride, [&](Vector sum, std::ptrdiff_t at) {
        const Vector a = Vector::load_unaligned(activations + at);
        const auto dropped = xsimd::bitwise_cast<std::uint32_t>(a) == minus_zero;
        return xsimd::select(xsimd::batch_bool_cast<float>(dropped), Vector(0.F),
                             sum * xsimd::fnma(keep * a, a, boost));
      });
    }
  }
}

template <bool Transposed, int Rows, int Vectors>
INLINE void multiply_tile(const Product& p, int row, int column) {
  Vector sums[Rows][Vectors];
  UNROLLED for (int v = 0; v < Vectors; ++v) {
    const Vector bias = p.bias ? Vector::load_unaligned(p.bias + column + v * k_lanes) : 0.F;
    UNROLLED for (int r = 0; r < Rows; ++r) sums[r][v] = bias;
  }
  const std::ptrdiff_t down = Transposed ? 1 : p.a_stride;
  const std::ptrdiff_t along = Transposed ? p.a_stride : 1;
  const std::ptrdiff_t b_stride = p.b_stride;
  const float* a = p.a + row * down;
  const float* b = p.b + column;
  for (int left = p.depth; left > 0; --left, a += along, b += b_stride) {
    Vector weights[Vectors];
    UNROLLED for (int v = 0; v < Vectors; ++v) weights[v] = Vector::load_unaligned(b + v * k_lanes);
    UNROLLED for (int r = 0; r < Rows; ++r) {
      const Vector input(a[r * down]);
      UNROLLED for (int v = 0; v < Vectors; ++v) {
        sums[r][v] = xsimd::fma(input, weights[v], sums[r][v]);
      }
    }
  }
  finish(p, sums, row * p.c_stride + column);
}

// Computes the pairs of rows from `row` on of one panel of columns, in the tallest tiles that fit.
template <bool Transposed, int Rows, int Vectors>
void multiply_panel(const Product& p, int row, int column) {
  for (; row + Rows <= p.rows; row += Rows) {
    multiply_tile<Transposed, Rows, Vectors>(p, row, column);
  }
  if constexpr (Rows > 2) {
    if (row + 1 < p.rows) multiply_panel<Transposed, (Rows > 4 ? 4 : 2), Vectors>(p, row, column);
  }
}

template <bool Transposed, int Vectors>
void multiply_panels(const Product& p, int column, int vectors_left) {
  constexpr int k_rows = Vectors * k_tile_rows < k_busy_sums ? k_busy_sums : k_tile_rows;
  for (; vectors_left >= Vectors; vectors_left -= Vectors, column += Vectors * k_lanes) {
    if (Vectors == 4 && vectors_left == 5) break;  // Panels of 3 and 2 beat 4 and 1.
    multiply_panel<Transposed, k_rows, Vectors>(p, 0, column);
  }
  if constexpr (Vectors > 1) {
    if (vectors_left > 0) multiply_panels<Transposed, Vectors - 1>(p, column, vectors_left);
  }
}

// A row with no partner, such as a single path's, finds its sums in wider tiles than a panel.
template <bool Transposed, int Vectors>
void multiply_last_row(const Product& p, int column, int vectors_left) {
  for (; vectors_left >= Vectors; vectors_left -= Vectors, column += Vectors * k_lanes) {
    multiply_tile<Transposed, 1, Vectors>(p, p.rows - 1, column);
  }
  if constexpr (Vectors > 1) {
    if (vectors_left > 0) multiply_last_row<Transposed, Vectors / 2>(p, column, vectors_left);
  }
}

template <bool Transposed>
void multiply_rows(const Product& p) {
  const int vectors = (p.columns + k_lanes - 1) / k_lanes;
  if (p.rows > 1) multiply_panels<Transposed, k_tile_vectors>(p, 0, vectors);
  if (p.rows % 2 == 1) multiply_last_row<Transposed, k_busy_sums>(p, 0, vectors);
}

void multiply(const Product& p) {
  p.transpose_a ? multiply_rows<true>(p) : multiply_rows<false>(p);
}

void tanh_in_place(float* values, std::size_t count) {
  for (std::size_t i = 0; i < count; i += k_lanes) {
    tanh(Vector::load_unaligned(values + i)).store_unaligned(values + i);
  }
}

void drop(float* values, std::size_t count, float keep, std::uint32_t seed) {
  static constexpr std::uint32_t k_lane[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  Bits counter = Bits::load_unaligned(k_lane) + Bits(seed);
  const Bits threshold(static_cast<std::uint32_t>(keep * 0x1p24F));
  const Vector boost(1 / keep);
  for (std::size_t i = 0; i < count; i += k_lanes, counter += Bits(k_lanes)) {
    Bits hash = counter * Bits(0x9E3779B1U);
    hash = (hash ^ (hash >> 15)) * Bits(0x85EBCA6BU);
    hash = (hash ^ (hash >> 13)) * Bits(0xC2B2AE35U);
    const auto kept = xsimd::batch_bool_cast<float>((hash >> 8) < threshold);
    xsimd::select(kept, Vector::load_unaligned(values + i) * boost, Vector(-0.F))
        .store_unaligned(values + i);
  }
}

void tanh_jet(const float* sums, float* out, std::size_t count, int directions) {
  const std::size_t end = (2 + directions) * count;
  for (std::size_t i = 0; i < count; i += k_lanes) {
    const Vector a = Vector::load_unaligned(out + i);
    const Vector derivative = xsimd::fnma(a, a, Vector(1.F));
    Vector squares(0.F);
    for (std::size_t at = 2 * count + i; at < end; at += count) {
      const Vector along = Vector::load_unaligned(sums + at);
      squares = xsimd::fma(along, along, squares);
      (derivative * along).store_unaligned(out + at);
    }
    (derivative * xsimd::fnma(a, squares, Vector::load_unaligned(sums + count + i)))
        .store_unaligned(out + count + i);
  }
}

void tanh_jet_grads(const float* sums, const float* out, float* grads, std::size_t count,
                    int directions) {
  const std::size_t end = (2 + directions) * count;
  for (std::size_t i = 0; i < count; i += k_lanes) {
    const Vector a = Vector::load_unaligned(out + i);
    const Vector derivative = xsimd::fnma(a, a, Vector(1.F));
    const Vector second = Vector::load_unaligned(grads + count + i);
    const Vector bend = (a + a) * second;
    Vector squares(0.F);
    Vector in_grad = second * Vector::load_unaligned(sums + count + i);
    for (std::size_t at = 2 * count + i; at < end; at += count) {
      const Vector along = Vector::load_unaligned(sums + at);
      const Vector outer = Vector::load_unaligned(grads + at);
      squares = xsimd::fma(along, along, squares);
      in_grad = xsimd::fma(outer, along, in_grad);
      (derivative * xsimd::fnma(bend, along, outer)).store_unaligned(grads + at);
    }
    in_grad = xsimd::fnma(a * second, squares, in_grad);
    const Vector in_value =
        xsimd::fnma(derivative * second, squares, Vector::load_unaligned(grads + i));
    (derivative * xsimd::fnma(a + a, in_grad, in_value)).store_unaligned(grads + i);
    (derivative * second).store_unaligned(grads + count + i);
  }
}

double peak(int rounds) {
  constexpr int k_chains = 12;
  volatile float opaque = 0.5F;
  const Vector half(opaque);
  Vector chains[k_chains];
  UNROLLED for (Vector& chain : chains) chain = Vector(opaque);
  for (int round = 0; round < rounds; ++round) {
    UNROLLED for (Vector& chain : chains) chain = xsimd::fma(chain, half, half);
  }
  UNROLLED for (const Vector& chain : chains) opaque = xsimd::reduce_add(chain);
  return 2.0 * k_lanes * k_chains * rounds;
}

}  // namespace

extern const Kernels DRIFTLINE_KERNELS;
const Kernels DRIFTLINE_KERNELS{
    xsimd::default_arch::name(), multiply, tanh_in_place, drop, tanh_jet, tanh_jet_grads, peak};

}  // namespace driftline::nn

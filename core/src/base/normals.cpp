// The ziggurat method of Marsaglia and Tsang (2000). The area under the bell curve is covered by
// horizontal strips of equal area. Nearly every draw lands where its strip lies wholly under the
// curve, and then costs one multiplication.
#include "base/normals.hpp"

#include <array>
#include <cmath>
#include <cstdint>

namespace driftline::base {
namespace {

constexpr int k_strips = 256;
constexpr double k_tail_start = 3.6541528853610088;  // With these two, the strips end at the peak.
constexpr double k_strip_area = 4.92867323399e-3;

double bell(double x) { return std::exp(-x * x / 2); }

class Ziggurat {
 public:
  Ziggurat() {
    double edge = k_tail_start;
    edges_[0] = static_cast<float>(k_strip_area / bell(edge));
    for (int strip = 1; strip < k_strips; ++strip) {
      edges_[strip] = static_cast<float>(edge);
      heights_[strip] = bell(edge);
      if (strip + 1 < k_strips) edge = std::sqrt(-2 * std::log(k_strip_area / edge + bell(edge)));
    }
    heights_[k_strips] = 1;
  }

  // The low 8 bits choose the strip, and the other 24 the sign and the place along it.
  float draw(std::uint32_t bits, Random& random) const {
    const std::uint32_t strip = bits % k_strips;
    const float along = static_cast<float>(static_cast<std::int32_t>(bits) >> 8) + 0.5F;
    const float x = along * 0x1p-23F * edges_[strip];
    return std::abs(x) < edges_[strip + 1] ? x : draw_at_edge(strip, x, random.bits());
  }

 private:
  // Takes a seed, so that the caller's generator can stay in a register.
  [[nodiscard, gnu::noinline]] float draw_at_edge(std::uint32_t strip, float x,
                                                  std::uint64_t seed) const {
    Random random(seed);
    while (strip == 0) {
      const double excess = random.exponential() / k_tail_start;
      if (2 * random.exponential() > excess * excess) {
        return std::copysign(static_cast<float>(k_tail_start + excess), x);
      }
    }
    const double height = std::lerp(heights_[strip], heights_[strip + 1], random.uniform());
    return height < bell(x) ? x : draw(static_cast<std::uint32_t>(random.bits()), random);
  }

  std::array<float, k_strips + 1> edges_{};
  std::array<double, k_strips + 1> heights_{};
};

}  // namespace

void fill_normals(Random& random, std::span<float> out) {
  static const Ziggurat ziggurat;
  Random local = random;
  for (std::size_t i = 0; i < out.size(); i += 2) {
    const std::uint64_t bits = local.bits();
    out[i] = ziggurat.draw(static_cast<std::uint32_t>(bits), local);
    if (i + 1 < out.size()) out[i + 1] = ziggurat.draw(bits >> 32, local);
  }
  random = local;
}

}  // namespace driftline::base

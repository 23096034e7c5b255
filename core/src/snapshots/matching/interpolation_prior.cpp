#include "snapshots/matching/interpolation_prior.hpp"

#include <algorithm>
#include <limits>

#include "sde/row_loops.hpp"

namespace driftline::snapshots {
namespace {

// The nearest observed point is sought among this many.
constexpr int k_landmarks = 128;

// Matching a snapshot has a weight of 1 beside these.
constexpr float k_nearest_weight = 0.4F;
constexpr float k_mixture_weight = 0.15F;

}  // namespace

InterpolationPrior::InterpolationPrior(int dimension, const sde::MeanPath& origin)
    : origin_(origin),
      dimension_(dimension),
      mixture_(dimension_),
      from_nearest_(dimension_),
      from_mixture_(dimension_) {}

void InterpolationPrior::draw_mixture(const Series& series, int from, double time, int count,
                                      base::Random& random, nn::Rows out) const {
  const double start = series.time(from);
  const double share = (time - start) / (series.time(from + 1) - start);
  const int later = std::min(count, static_cast<int>(count * share + random.uniform()));
  series.draw(from, Role::start, count - later, {}, random, out);
  series.draw(from + 1, Role::end, later, {}, random, {out[count - later], out.stride});
  for (int k = 0; k < dimension_; ++k) {
    const auto centre = static_cast<float>(origin_.at(time, k).position);
    for (int row = 0; row < count; ++row) out[row][k] -= centre;
  }
}

void InterpolationPrior::observe(const Series& series, int from, double time, nn::Rows batch,
                                 int count, int group, base::Random& random) {
  count_ = count;
  mixture_.grow(std::max(group, k_landmarks));
  from_nearest_.grow(count);
  from_mixture_.grow(count);
  const auto subtract = [&](const float* a, const float* b, float* out) {
    for (int k = 0; k < dimension_; k += nn::k_float4_size) {
      nn::store(out + k, nn::load(a + k) - nn::load(b + k));
    }
  };

  draw_mixture(series, from, time, k_landmarks, random, mixture_.from(0));
  for (int i = 0; i < count; ++i) {
    int nearest = 0;
    float least = std::numeric_limits<float>::max();
    for (int j = 0; j < k_landmarks; ++j) {
      const float square = sde::squared_distance(batch[i], mixture_[j], dimension_);
      nearest = square < least ? j : nearest;
      least = std::min(least, square);
    }
    subtract(batch[i], mixture_[nearest], from_nearest_[i]);
  }

  const auto partners = [&](const float* points, const float* others) {
    return assignment_.match(points, others, group, dimension_, static_cast<int>(batch.stride));
  };
  for (int first = 0; first < count; first += 2 * group) {
    const int second = first + group;
    const auto twins = partners(batch[first], batch[second]);
    for (int i = 0; i < group; ++i) {
      std::copy_n(batch[second + twins[i]], dimension_, from_mixture_[first + i]);
      std::copy_n(batch[first + i], dimension_, from_mixture_[second + twins[i]]);
    }
    for (const int row : {first, second}) {
      draw_mixture(series, from, time, group, random, mixture_.from(0));
      const auto matched = partners(batch[row], mixture_[0]);
      for (int i = 0; i < group; ++i) {
        subtract(from_mixture_[row + i], mixture_[matched[i]], from_mixture_[row + i]);
      }
    }
  }
}

void InterpolationPrior::add_grads(nn::Rows grads, float usual, float share) {
  for (nn::Matrix* offsets : {&from_nearest_, &from_mixture_}) {
    for (int row = 0; row < count_; ++row) {
      const std::span offset((*offsets)[row], dimension_);
      float square = 0;
      for (const float value : offset) square += value * value;
      const float far = square / (4 * usual * usual + 1e-12F);
      for (float& value : offset) value /= 1 + far * far;
    }
  }
  // The mixture's mean moves in a straight line, which must not pull on the mean path.
  for (int k = 0; k < dimension_; ++k) {
    float mean = 0;
    for (int row = 0; row < count_; ++row) {
      mean += from_mixture_[row][k] / static_cast<float>(count_);
    }
    for (int row = 0; row < count_; ++row) from_mixture_[row][k] -= mean;
  }
  sde::add_rows(from_nearest_.from(0), count_, dimension_, grads, share * k_nearest_weight);
  sde::add_rows(from_mixture_.from(0), count_, dimension_, grads, share * k_mixture_weight);
}

}  // namespace driftline::snapshots

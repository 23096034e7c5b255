#include "snapshots/matching/matching.hpp"

#include <algorithm>
#include <cmath>

#include "sde/row_loops.hpp"

namespace driftline::snapshots {

Matcher::Matcher(const sde::Sde& sde, const TrainingPoints& population)
    : sde_(sde),
      population_(population),
      solver_(sde),
      simulated_(sde.shape.dimension),
      observed_(sde.shape.dimension),
      grads_(sde.shape.dimension),
      prior_(population, sde.mean_path) {}

void Matcher::pair(int first, int count, nn::Rows partners, float sign) {
  const int dimension = sde_.shape.dimension;
  const auto matched = assignment_.match(simulated_[first], partners.data, count, dimension,
                                         static_cast<int>(partners.stride));
  for (int i = 0; i < count; ++i) {
    const float* partner = partners[matched[i]];
    const float distance =
        std::sqrt(sde::squared_distance(simulated_[first + i], partner, dimension));
    pulls_.push_back({first + i, partner, sign, distance});
    if (sign < 0) {
      pulls_.push_back({first + count + matched[i], simulated_[first + i], sign, distance});
    }
  }
}

bool Matcher::advance(int count, double from, double to, base::Random& random) {
  solver_.advance(simulated_.from(0), count, from, to, random);
  nn::Float4 squares{};
  sde::for_float4s(count, sde_.shape.dimension, [&](int row, int k) {
    squares += nn::load(simulated_[row] + k) * nn::load(simulated_[row] + k);
  });
  return nn::total(squares) < 1e30F;
}

Mismatch Matcher::run(const MatchTask& task, base::Random& random, float* gradient) {
  const int dimension = sde_.shape.dimension;
  // A batch with repeated points is not a fair sample, so small snapshots are matched in several
  // small groups. A start may have to repeat: the noise then tells its copies apart.
  constexpr std::size_t k_fewest_starts = 16;
  const auto group = static_cast<int>(
      std::min({static_cast<std::size_t>(std::max(1, task.points / 2)), population_.size(task.to),
                std::max(population_.size(task.from) / 2, k_fewest_starts)}));
  const int count = std::max(1, task.points / (2 * group)) * 2 * group;
  for (nn::Matrix* rows : {&simulated_, &observed_, &grads_}) rows->grow(count);
  population_.draw(task.from, count, sde_.mean_path, random, simulated_.from(0));
  population_.draw(task.to, count, sde_.mean_path, random, observed_.from(0));

  const double from = population_.time(task.from);
  const double to = population_.time(task.to);
  // Two batches of one small snapshot share its sampling error, which rewards a drift for
  // forgetting its start. Where another snapshot is as good as simultaneous, the second is from it.
  const int twin = std::clamp(task.from + (random.below(2) == 0 ? 1 : -1), 0, task.to);
  if (population_.max_lag() > 1 && twin != task.from &&
      std::abs(population_.time(twin) - from) < (to - from) / 16) {
    for (int first = group; first < count; first += 2 * group) {
      population_.draw(twin, group, sde_.mean_path, random, simulated_.from(first));
    }
  }
  solver_.reset(gradient);
  constexpr Mismatch k_blown_up{NAN, NAN};
  const int steps = sde::Stretch(to - from, sde_.step).steps();
  const int early = task.guided && steps > 1 ? 1 + static_cast<int>(random.below(steps - 1)) : 0;
  const double pause = from + early * sde_.step;
  if (early > 0) {
    if (!advance(count, from, pause, random)) return k_blown_up;
    prior_.observe(simulated_.from(0), count, group, task.from, pause, random);
  }
  if (!advance(count, pause, to, random)) return k_blown_up;

  pulls_.clear();
  for (int first = 0; first < count; first += 2 * group) {
    pair(first, group, observed_.from(first), 1);
    pair(first + group, group, observed_.from(first + group), 1);
    pair(first, group, simulated_.from(first + group), -1);
  }
  Mismatch mismatch;
  for (const Pull& pull : pulls_) {
    if (pull.sign > 0) mismatch.to_data += pull.distance / count;
    mismatch.excess += pull.sign * pull.distance / count;
  }

  // The loss is half the squared distance up to the usual distance and linear beyond it, so that
  // the few points that a batch happens to match with another cluster do not drown the rest.
  const auto usual = static_cast<float>(mismatch.to_data - mismatch.excess / 2);
  const float share = task.share / static_cast<float>(count);
  grads_.zeros(count);
  for (const auto& [point, towards, sign, distance] : pulls_) {
    const float weight = share * sign * (distance > usual ? usual / distance : 1);
    for (int k = 0; k < dimension; k += nn::k_float4_size) {
      nn::store(grads_[point] + k,
                nn::load(grads_[point] + k) +
                    weight * (nn::load(simulated_[point] + k) - nn::load(towards + k)));
    }
  }
  const float kinetic_weight = task.kinetic_weight * share * static_cast<float>(to - from);
  solver_.backward(grads_.from(0), count, steps - early, kinetic_weight);
  if (early > 0) prior_.add_grads(grads_.from(0), usual, share);
  solver_.backward(grads_.from(0), count, early, kinetic_weight);
  solver_.flush();
  return mismatch;
}

}  // namespace driftline::snapshots

#include "snapshots/matching/matching.hpp"

#include <algorithm>
#include <cmath>

#include "sde/row_loops.hpp"

namespace driftline::snapshots {

Matcher::Matcher(const sde::Sde& sde)
    : sde_(sde),
      solver_(sde),
      prior_(sde.shape.dimension, sde.mean_path),
      simulated_(sde.shape.dimension),
      covariates_(sde.shape.covariates),
      observed_(sde.shape.dimension),
      grads_(sde.shape.dimension) {}

void Matcher::draw_batches(const MatchTask& task, base::Random& random) {
  const Series& series = *task.series;
  // A batch with repeated points is not a fair sample, so small snapshots are matched in several
  // small groups. A start may have to repeat: the noise then tells its copies apart.
  constexpr std::size_t k_fewest_starts = 16;
  group_ = static_cast<int>(
      std::min({static_cast<std::size_t>(std::max(1, task.points / 2)), series.size(task.to),
                std::max(series.size(task.from) / 2, k_fewest_starts)}));
  count_ = std::max(1, task.points / (2 * group_)) * 2 * group_;
  for (nn::Matrix* rows : {&simulated_, &covariates_, &observed_, &grads_}) rows->grow(count_);
  const auto draw_starts = [&](int snapshot, int first, int count) {
    series.draw(snapshot, Role::start, count, sde_.mean_path, random, simulated_.from(first),
                covariates_.from(first));
  };
  draw_starts(task.from, 0, count_);
  series.draw(task.to, Role::end, count_, sde_.mean_path, random, observed_.from(0));

  // Two batches of one small snapshot share its sampling error, which rewards a drift for
  // forgetting its start. Where another snapshot is as good as simultaneous, the second is from it.
  const int twin = std::clamp(task.from + (random.below(2) == 0 ? 1 : -1), 0, task.to);
  if (series.max_lag() > 1 && twin != task.from &&
      std::abs(series.time(twin) - series.time(task.from)) < task.duration() / 16) {
    for (int first = group_; first < count_; first += 2 * group_) draw_starts(twin, first, group_);
  }
}

bool Matcher::advance(double from, double to, base::Random& random) {
  solver_.advance(simulated_.from(0), count_, from, to, random);
  nn::Float4 squares{};
  sde::for_float4s(count_, sde_.shape.dimension, [&](int row, int k) {
    squares += nn::load(simulated_[row] + k) * nn::load(simulated_[row] + k);
  });
  return nn::total(squares) < 1e30F;
}

void Matcher::pair(int first, nn::Rows partners, float sign) {
  const int dimension = sde_.shape.dimension;
  const auto matched = assignment_.match(simulated_[first], partners.data, group_, dimension,
                                         static_cast<int>(partners.stride));
  for (int i = 0; i < group_; ++i) {
    const float* partner = partners[matched[i]];
    const float distance =
        std::sqrt(sde::squared_distance(simulated_[first + i], partner, dimension));
    pulls_.push_back({first + i, partner, sign, distance});
    if (sign < 0) {
      pulls_.push_back({first + group_ + matched[i], simulated_[first + i], sign, distance});
    }
  }
}

Mismatch Matcher::match_batches() {
  pulls_.clear();
  for (int first = 0; first < count_; first += 2 * group_) {
    pair(first, observed_.from(first), 1);
    pair(first + group_, observed_.from(first + group_), 1);
    pair(first, simulated_.from(first + group_), -1);
  }
  Mismatch mismatch;
  for (const Pull& pull : pulls_) {
    if (pull.sign > 0) mismatch.to_data += pull.distance / count_;
    mismatch.excess += pull.sign * pull.distance / count_;
  }
  return mismatch;
}

// The Huber loss is half the squared distance up to the threshold and linear beyond it, so that
// the few points that a batch happens to match with another cluster do not drown the rest.
void Matcher::set_huber_grads(float threshold, float share) {
  grads_.zeros(count_);
  for (const auto& [point, towards, sign, distance] : pulls_) {
    const float weight = share * sign * (distance > threshold ? threshold / distance : 1);
    for (int k = 0; k < sde_.shape.dimension; k += nn::k_float4_size) {
      nn::store(grads_[point] + k,
                nn::load(grads_[point] + k) +
                    weight * (nn::load(simulated_[point] + k) - nn::load(towards + k)));
    }
  }
}

Mismatch Matcher::run(const MatchTask& task, base::Random& random, float* gradient) {
  constexpr Mismatch k_blown_up{NAN, NAN};
  draw_batches(task, random);
  solver_.reset(gradient);
  solver_.set_covariates(covariates_.from(0));

  const int steps = sde::Stretch(task.duration(), sde_.step).steps();
  const int early = task.guided && steps > 1 ? 1 + static_cast<int>(random.below(steps - 1)) : 0;
  const double from = task.series->time(task.from);
  const double pause = from + early * sde_.step;
  if (early > 0) {
    if (!advance(from, pause, random)) return k_blown_up;
    prior_.observe(*task.series, task.from, pause, simulated_.from(0), count_, group_, random);
  }
  if (!advance(pause, task.series->time(task.to), random)) return k_blown_up;

  const Mismatch mismatch = match_batches();
  const auto usual = static_cast<float>(mismatch.to_data - mismatch.excess / 2);
  const float share = task.share / static_cast<float>(count_);
  set_huber_grads(usual, share);
  const float kinetic_weight = task.kinetic_weight * share * static_cast<float>(task.duration());
  solver_.backward(grads_.from(0), count_, steps - early, kinetic_weight);
  if (early > 0) prior_.add_grads(grads_.from(0), usual, share);
  solver_.backward(grads_.from(0), count_, early, kinetic_weight);
  solver_.flush();
  return mismatch;
}

}  // namespace driftline::snapshots

#include "snapshots/weak_form/weak_form.hpp"

#include <algorithm>

#include "sde/row_loops.hpp"

namespace driftline::snapshots {

WeakObjective::WeakObjective(const sde::Sde& sde, const TrainingPoints& population)
    : sde_(sde),
      population_(population),
      solver_(sde),
      drift_(sde),
      generator_(sde.shape.dimension),
      paths_(sde.shape.dimension),
      observed_(sde.shape.dimension),
      pending_(sde.shape.dimension, generator_.capacity()) {}

void WeakObjective::simulate(int from, int to, int count, base::Random& random) {
  from_ = from;
  count_ = count;
  solver_.reset();
  paths_.grow(count);
  population_.draw(from, count, {}, random, paths_.from(0));
  times_.assign(1, population_.time(from));
  arrivals_.assign(1, 0);
  for (int s = from; s < to; ++s) {
    const sde::Stretch stretch(population_.time(s + 1) - population_.time(s), sde_.step);
    for (int i = 0; i < stretch.steps(); ++i) {
      const double length = i < stretch.whole ? sde_.step : stretch.rest;
      const auto row = static_cast<std::ptrdiff_t>(times_.size()) * count;
      paths_.grow(row + count);
      sde::copy_rows(paths_.from(row - count), count, sde_.shape.dimension, paths_.from(row));
      solver_.step(paths_.from(row), count, times_.back(), length, random);
      times_.push_back(times_.back() + length);
    }
    arrivals_.push_back(times_.size() - 1);
  }
}

double WeakObjective::evaluate(const Critic& critic, int to, int samples, base::Random& random,
                               const Grads& grads) {
  const std::size_t last = arrivals_[to - from_];
  sigma_ = sde_.sigma();
  integral_ = 0;
  if (samples == 0 || static_cast<std::size_t>(samples) > last) {
    for (std::size_t node = 0; node <= last; ++node) {
      const double weight =
          (times_[std::min(node + 1, last)] - times_[node - (node > 0 ? 1 : 0)]) / 2;
      for (int path = 0; path < count_; ++path) add_node(critic, node, path, weight, grads);
    }
  } else {
    // The node nearest to a uniform time is drawn with just its weight in the trapezoid sum. Each
    // draw has a slice of the interval to itself, so that no stretch is missed by chance.
    const double duration = times_[last] - times_.front();
    const int draws = samples * count_;
    std::size_t node = 0;
    for (int draw = 0; draw < draws; ++draw) {
      const double time = times_.front() + duration * (draw + random.uniform()) / draws;
      while (node < last && time > (times_[node] + times_[node + 1]) / 2) ++node;
      add_node(critic, node, draw % count_, duration / samples, grads);
    }
  }
  integrate(critic, grads);

  observed_.grow(count_);
  population_.draw(to, count_, {}, random, observed_.from(0));
  const double end = mean_value(critic, observed_.from(0), grads.critic, grads.factor);
  return end - mean_value(critic, paths_.from(0), grads.critic, -grads.factor) - integral_;
}

double WeakObjective::mean_value(const Critic& critic, nn::Rows points, float* gradient,
                                 float factor) {
  nn::Tape tape(critic.network, critic.weights);
  tape.reset(gradient);
  critic.look(points, count_, tape.push(count_));
  const nn::Rows values = tape.forward();
  double sum = 0;
  for (int i = 0; i < count_; ++i) sum += values[i][0];
  if (gradient != nullptr) {
    const nn::Rows grads = tape.pop(count_);
    for (int i = 0; i < count_; ++i) grads[i][0] = factor / static_cast<float>(count_);
    tape.backward(0);
    tape.flush();
  }
  return sum / count_;
}

void WeakObjective::add_node(const Critic& critic, std::size_t node, int path, double weight,
                             const Grads& grads) {
  sde::copy_rows(paths_.from(static_cast<std::ptrdiff_t>(node) * count_ + path), 1,
                 sde_.shape.dimension, pending_.from(std::ssize(pending_times_)));
  pending_times_.push_back(static_cast<float>(times_[node]));
  pending_weights_.push_back(static_cast<float>(weight / count_));
  if (std::ssize(pending_times_) == generator_.capacity()) integrate(critic, grads);
}

void WeakObjective::integrate(const Critic& critic, const Grads& grads) {
  const auto count = static_cast<int>(pending_times_.size());
  if (count == 0) return;
  drift_.reset(grads.sde);
  const nn::Rows drifts = drift_.forward(pending_.from(0), count, pending_times_.data(), 1);
  const nn::Rows values =
      generator_.forward(critic, pending_.from(0), drifts, sigma_.data(), count);
  for (int i = 0; i < count; ++i) {
    integral_ += pending_weights_[i] * values[i][0];
    pending_weights_[i] *= -grads.factor;
  }
  if (grads.critic != nullptr) {
    generator_.backward(pending_weights_.data(), grads.critic);
  } else if (grads.sde != nullptr) {
    drift_.backward(generator_.backward_to_sde(pending_weights_.data(),
                                               grads.sde + sde_.diffusion.log_sigma.offset),
                    count);
    drift_.flush();
  }
  pending_times_.clear();
  pending_weights_.clear();
}

}  // namespace driftline::snapshots

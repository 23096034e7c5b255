#include "snapshots/weak_form/weak_form.hpp"

#include <algorithm>

#include "sde/row_loops.hpp"

namespace driftline::snapshots {

WeakObjective::WeakObjective(const sde::Sde& sde)
    : sde_(sde),
      solver_(sde),
      drift_(sde),
      generator_(sde.shape.dimension),
      paths_(sde.shape.dimension),
      covariates_(sde.shape.covariates),
      observed_(sde.shape.dimension),
      point_grads_(sde.shape.dimension),
      pending_(sde.shape.dimension, generator_.capacity()),
      pending_covariates_(sde.shape.covariates, generator_.capacity()) {}

void WeakObjective::start(const Series& series, int from, int count, base::Random& random,
                          float* gradient) {
  series_ = &series;
  from_ = from;
  count_ = count;
  paths_.grow(count);
  covariates_.grow(count);
  series.draw(from, Role::start, count, {}, random, paths_.from(0), covariates_.from(0));
  solver_.reset(gradient);
  solver_.set_covariates(covariates_.from(0));
}

void WeakObjective::simulate(const Series& series, int from, int to, int count,
                             base::Random& random) {
  start(series, from, count, random, nullptr);
  times_.assign(1, series.time(from));
  arrivals_.assign(1, 0);
  for (int s = from; s < to; ++s) {
    const sde::Stretch stretch(series.time(s + 1) - series.time(s), sde_.step);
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

  const double end = observed_mean(critic, to, random, grads);
  return end - mean_value(critic, paths_.from(0), grads.critic, -grads.factor) - integral_;
}

double WeakObjective::differentiate_paths(const Series& series, int from,
                                          std::span<const Critic* const> critics, int count,
                                          base::Random& random, float* gradient, float factor) {
  start(series, from, count, random, gradient);
  const auto gaps = static_cast<int>(critics.size());
  paths_.grow(static_cast<std::size_t>(gaps + 1) * count);
  const auto ends = [&](int gap) {
    return paths_.from(static_cast<std::ptrdiff_t>(gap + 1) * count);
  };
  for (int gap = 0; gap < gaps; ++gap) {
    sde::copy_rows(ends(gap - 1), count, sde_.shape.dimension, ends(gap));
    solver_.advance(ends(gap), count, series.time(from + gap), series.time(from + gap + 1), random);
  }
  point_grads_.zeros(count);
  double sum = 0;
  for (int gap = gaps - 1; gap >= 0; --gap) {
    const int to = from + gap + 1;
    sum += observed_mean(*critics[gap], to, random, {}) -
           add_end_grads(*critics[gap], ends(gap), -factor);
    solver_.backward(point_grads_.from(0), count,
                     sde::Stretch(series.time(to) - series.time(to - 1), sde_.step).steps());
  }
  solver_.flush();
  return sum;
}

// Returns the critic's mean at the ends, and adds `factor` times its gradient in them.
double WeakObjective::add_end_grads(const Critic& critic, nn::Rows ends, float factor) {
  unused_gradient_.resize(critic.weights.values().size());
  nn::Tape tape(critic.network, critic.weights);
  tape.reset(unused_gradient_.data());
  critic.look(ends, count_, tape.push(count_));
  const nn::Rows values = tape.forward();
  const nn::Rows value_grads = tape.pop(count_);
  double sum = 0;
  for (int i = 0; i < count_; ++i) {
    sum += values[i][0];
    value_grads[i][0] = factor / static_cast<float>(count_);
  }
  const nn::Rows input_grads = tape.backward(sde_.shape.dimension);
  for (int i = 0; i < count_; ++i) {
    for (int k = 0; k < sde_.shape.dimension; ++k) {
      point_grads_[i][k] += input_grads[i][k] * critic.gain[k];
    }
  }
  return sum / count_;
}

double WeakObjective::observed_mean(const Critic& critic, int to, base::Random& random,
                                    const Grads& grads) {
  observed_.grow(count_);
  series_->draw(to, Role::end, count_, {}, random, observed_.from(0));
  return mean_value(critic, observed_.from(0), grads.critic, grads.factor);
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
  std::copy_n(covariates_[path], sde_.shape.covariates,
              pending_covariates_[std::ssize(pending_times_)]);
  pending_times_.push_back(static_cast<float>(times_[node]));
  pending_weights_.push_back(static_cast<float>(weight / count_));
  if (std::ssize(pending_times_) == generator_.capacity()) integrate(critic, grads);
}

void WeakObjective::integrate(const Critic& critic, const Grads& grads) {
  const auto count = static_cast<int>(pending_times_.size());
  if (count == 0) return;
  drift_.reset(grads.sde);
  drift_.set_covariates(pending_covariates_.from(0));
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

#include "paths/jump_ode/rollout/rollout.hpp"

#include <utility>

namespace driftline::paths::jump_ode {
namespace {

// After this many steps without an interruption the state stays put, so no gap can cost more.
constexpr double k_longest_flow = 20000;

// A history this many horizons old tells the model nothing that it has learnt to use.
constexpr double k_forgotten = 3;

template <class T>
int count_of(const T& items) {
  return static_cast<int>(items.size());
}

}  // namespace

Rollout::Rollout(const JumpOde& model)
    : before(model.shape.coordinates),
      after(model.shape.coordinates),
      before_grads(model.shape.coordinates),
      after_grads(model.shape.coordinates),
      model_(model),
      readout_(components(model.shape).readout(model)),
      flow_(components(model.shape).flow(model, *readout_)),
      jump_(components(model.shape).jump(model)),
      impulse_(model),
      bands_(model),
      states_(model.shape.state()),
      forecasts_(model.shape.coordinates),
      no_field_(model.shape.field_outputs()) {}

Rollout::Tick Rollout::mark() const {
  return {count_of(moved_), count_of(visits_), count_of(inputs_), count_of(events_)};
}

std::array<nn::Tape*, 4> Rollout::tapes() {
  return {&flow_->tape, &jump_->tape, &readout_->tape, &impulse_.tape};
}

void Rollout::forward(std::span<PathState> paths, const Learning& learning) {
  learning_ = learning;
  base::Random random(learning.seed);
  for (nn::Tape* tape : tapes()) tape->reset(learning.gradient, learning.dropout, random.bits());
  bands_.reset(learning.band_gradient);
  reported_ = 0;
  ticks_.clear();
  moved_.clear();
  moved_by_.clear();
  visits_.clear();
  inputs_.clear();
  events_.clear();

  active_.clear();
  for (PathState& path : paths) {
    if (path.points.empty()) continue;
    if (!path.started) path.time = path.input_time = path.interrupted_at = path.points[0].time;
    active_.push_back(&path);
  }
  while (!active_.empty()) {
    tick(paths.data());
    std::erase_if(active_, [](const PathState* path) { return path->points.empty(); });
  }
  ticks_.push_back(mark());
  bands_.finish();
}

void Rollout::tick(PathState* first_path) {
  Tick from = mark();
  from.flows = std::ranges::any_of(active_, &PathState::started);
  if (training()) ticks_.push_back(from);
  const nn::Rows field = from.flows ? flow_->forward(active_) : no_field_.zeros(active_.size());
  for (int row = 0; row < count_of(active_); ++row) {
    PathState& path = *active_[row];
    if (!training()) flow_->contain(path, field[row]);
    move({path, static_cast<int>(&path - first_path), row, field[row],
          from.flows && model_.shape.feedback});
  }
  if (count_of(visits_) > from.visits) read_before(first_path, from.visits);
  if (const Arrivals arrivals = std::span(inputs_).subspan(from.inputs); !arrivals.empty()) {
    for (const auto& [path, point, visit] : arrivals) {
      if (!training() && visits_[visit].lead > k_forgotten * model_.timing.horizon_steps) {
        path->restart();
      }
    }
    jump_->forward(arrivals, before.from(0));
    if (learning_.read_after) read_after(arrivals);
  }
  if (count_of(events_) > from.events) impulse_.forward(std::span(events_).subspan(from.events));
}

void Rollout::move(const Mover& mover) {
  PathState& path = mover.path;
  const auto [time, fraction] = end_of_step(mover);
  flow_->step(path.state.data(), path.state.data(), mover.field, fraction);
  path.time = time;
  if (!training()) return;
  moved_.push_back(&path);
  moved_by_.push_back(fraction);
}

Rollout::StepEnd Rollout::end_of_step(const Mover& mover) {
  PathState& path = mover.path;
  const bool frozen = path.time - path.interrupted_at >= k_longest_flow;
  const StepEnd whole{path.time + 1, 1};
  while (!path.points.empty()) {
    const TimePoint& point = path.points.front();
    const bool forgets = !training() && point.input && !point.reported &&
                         point.time - path.input_time > k_forgotten * model_.timing.horizon_steps;
    const bool skips = frozen || forgets;
    if (point.time > whole.time + k_time_slack && !skips) return whole;
    // The next tick's feedback will be this time point's forecast.
    if (mover.fed_back && point.time == whole.time && !point.interrupts() &&
        path.points.size() > 1 && !frozen) {
      return whole;
    }

    const float fraction = skips ? 0 : static_cast<float>(point.time - path.time);
    if (point.reported || point.input) visit(mover, point, fraction);
    path.points = path.points.subspan(1);
    if (point.interrupts()) {
      interrupt(path, point);
      return {point.time, fraction};
    }
  }
  return {path.time, 0};  // The path stays on its own grid, for any time points that come later.
}

void Rollout::visit(const Mover& mover, const TimePoint& point, float fraction) {
  const PathState& path = mover.path;
  const int state_row = mover.fed_back && fraction == 0 ? -1 : unread_++;
  if (state_row >= 0) {
    states_.grow(unread_);
    flow_->step(states_[state_row], path.state.data(), mover.field, fraction);
  }
  visits_.push_back({mover.index, &point, static_cast<float>(point.time - path.input_time),
                     path.inputs, point.reported ? reported_++ : -1, mover.row, fraction,
                     state_row});
}

void Rollout::interrupt(PathState& path, const TimePoint& point) {
  if (point.covariates) std::copy_n(point.context, path.covariates.size(), path.covariates.data());
  if (point.input) inputs_.push_back({&path, &point, count_of(visits_) - 1});
  if (point.event) events_.push_back({&path, &point, -1});
  path.interrupted_at = point.time;
}

void Rollout::read_before(PathState* first_path, int first_visit) {
  forecasts_.grow(unread_);
  readout_->forward(states_.from(0), std::exchange(unread_, 0), forecasts_.from(0));
  before.grow(visits_.size());
  for (int i = first_visit; i < count_of(visits_); ++i) {
    const Visit& visit = visits_[i];
    const PathState& path = first_path[visit.path];
    const bool read = visit.state_row >= 0;
    const float* forecast = read ? forecasts_[visit.state_row] : flow_->feedback(visit.field_row);
    put(before[i], {forecast, forecast + model_.shape.coordinates});
    if (visit.band < 0 || visit.path % learning_.band_stride != 0) continue;
    // Only the filter's bands look at the state, and it has no feedback.
    bands_.add(path, *visit.point, read ? states_[visit.state_row] : path.state.data(), forecast);
  }
}

void Rollout::read_after(Arrivals arrivals) {
  const int count = count_of(arrivals);
  states_.grow(count);
  for (int r = 0; r < count; ++r) put(states_[r], arrivals[r].path->state);
  forecasts_.grow(count);
  readout_->forward(states_.from(0), count, forecasts_.from(0));
  after.grow(visits_.size());
  for (int r = 0; r < count; ++r) {
    std::copy_n(forecasts_[r], after.stride(), after[arrivals[r].visit]);
  }
}

void Rollout::backward(std::span<PathState> paths) {
  for (PathState& path : paths) {
    std::fill(path.state_grad.begin(), path.state_grad.end(), 0.F);
    std::fill(path.anchor_grad.begin(), path.anchor_grad.end(), 0.F);
  }
  for (std::size_t i = ticks_.size() - 1; i > 0; --i) tick_backward(ticks_[i - 1], ticks_[i]);
  for (nn::Tape* tape : tapes()) tape->flush();
}

void Rollout::read_before_backward(const Tick& from, const Tick& to, PathList paths,
                                   nn::Rows field_grads) {
  const int d = model_.shape.coordinates;
  int count = 0;
  for (int i = from.visits; i < to.visits; ++i) {
    if (visits_[i].state_row < 0) {
      add(flow_->feedback(visits_[i].field_row), before_grads[i], d);
    } else {
      put(forecasts_[count++], {before_grads[i], before_grads[i] + d});
    }
  }
  const nn::Rows grads = states_.zeros(count);
  readout_->backward(forecasts_.from(0), count, grads);
  const std::size_t size = states_.stride();
  for (const Visit& visit : std::span(visits_).first(to.visits).subspan(from.visits)) {
    if (visit.state_row < 0) continue;
    float* state_grad = paths[visit.field_row]->state_grad.data();
    flow_->step_backward(field_grads[visit.field_row], grads[visit.state_row], visit.fraction);
    advance(state_grad, state_grad, 1, grads[visit.state_row], size);
  }
}

void Rollout::read_after_backward(Arrivals arrivals) {
  const int count = count_of(arrivals);
  for (int r = 0; r < count; ++r) {
    std::copy_n(after_grads[arrivals[r].visit], after.stride(), forecasts_[r]);
  }
  const nn::Rows grads = states_.zeros(count);
  readout_->backward(forecasts_.from(0), count, grads);
  for (int r = 0; r < count; ++r) {
    add(arrivals[r].path->state_grad.data(), grads[r], model_.shape.state());
  }
}

void Rollout::tick_backward(const Tick& from, const Tick& to) {
  if (to.events > from.events) {
    impulse_.backward(std::span(events_).subspan(from.events, to.events - from.events));
  }
  if (to.inputs > from.inputs) {
    const Arrivals arrivals = std::span(inputs_).subspan(from.inputs, to.inputs - from.inputs);
    if (learning_.read_after) read_after_backward(arrivals);
    jump_->backward(arrivals, before_grads.from(0));
  }

  const std::size_t size = states_.stride();
  const PathList paths = std::span(moved_).subspan(from.moves, to.moves - from.moves);
  const nn::Rows field = from.flows ? flow_->pop(count_of(paths)) : no_field_.zeros(paths.size());
  for (int row = 0; row < count_of(paths); ++row) {
    const float steps = moved_by_[from.moves + row];
    float* grad = paths[row]->state_grad.data();
    flow_->step_backward(field[row], grad, steps);
    advance(grad, grad, -learning_.adjoint_decay * steps, grad, size);
  }
  if (to.visits > from.visits) read_before_backward(from, to, paths, field);
  if (from.flows) flow_->backward(paths);
}

}  // namespace driftline::paths::jump_ode

#include "paths/rollout.hpp"

#include <utility>

namespace driftline {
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
      before_slopes(model.shape.coordinates),
      after_slopes(model.shape.coordinates),
      model_(model),
      readout_(model),
      flow_(model, readout_),
      jump_(Jump::make(model)),
      impulse_(model),
      bands_(model),
      states_(model.shape.state()),
      forecasts_(model.shape.coordinates),
      no_field_(model.shape.state()) {}

Rollout::Tick Rollout::mark() const {
  return {count_of(moved_), count_of(visits_), count_of(inputs_), count_of(events_)};
}

std::array<Tape*, 4> Rollout::tapes() {
  return {&flow_.tape, &jump_->tape, &readout_.tape, &impulse_.tape};
}

void Rollout::forward(std::span<Lane> lanes, const Learning& learning) {
  learning_ = learning;
  Random random(learning.seed);
  for (Tape* tape : tapes()) tape->reset(learning.gradient, learning.dropout, random.bits());
  bands_.reset(learning.band_gradient);
  reported_ = 0;
  ticks_.clear();
  moved_.clear();
  moved_by_.clear();
  visits_.clear();
  inputs_.clear();
  events_.clear();

  active_.clear();
  for (Lane& lane : lanes) {
    if (lane.stops.empty()) continue;
    if (!lane.started) lane.time = lane.input_time = lane.interrupted_at = lane.stops[0].time;
    active_.push_back(&lane);
  }
  while (!active_.empty()) {
    tick(lanes.data());
    std::erase_if(active_, [](const Lane* lane) { return lane->stops.empty(); });
  }
  ticks_.push_back(mark());
  bands_.finish();
}

void Rollout::tick(Lane* first_lane) {
  Tick from = mark();
  from.flows = std::ranges::any_of(active_, &Lane::started);
  const bool training = learning_.gradient != nullptr;
  if (training) ticks_.push_back(from);
  const Rows field = from.flows ? flow_.forward(active_) : no_field_.zeros(active_.size());
  for (int row = 0; row < count_of(active_); ++row) {
    Lane& lane = *active_[row];
    if (!training) contain(lane, field[row]);
    move(lane, static_cast<int>(&lane - first_lane), row, field[row],
         from.flows && model_.shape.feedback);
  }
  if (count_of(visits_) > from.visits) read_before(first_lane, from.visits);
  if (const Arrivals arrivals = std::span(inputs_).subspan(from.inputs); !arrivals.empty()) {
    for (const auto& [lane, stop, visit] : arrivals) {
      if (!training && visits_[visit].lead > k_forgotten * model_.timing.reach) lane->restart();
    }
    jump_->forward(arrivals, before.from(0));
    if (learning_.read_after) read_after(arrivals);
  }
  if (count_of(events_) > from.events) impulse_.forward(std::span(events_).subspan(from.events));
}

// Past the trained horizon the field means nothing, and would carry the forecast off for ever.
void Rollout::contain(const Lane& lane, float* field) const {
  if (lane.time - lane.input_time <= model_.timing.reach || model_.shape.published()) return;
  const Population& seen = model_.population;
  for (int c = 0; c < model_.shape.coordinates; ++c) {
    const double margin = (seen.most[c] - seen.least[c]) / 2;
    const bool leaving = field[c] > 0 ? lane.state[c] > seen.most[c] + margin
                                      : lane.state[c] < seen.least[c] - margin;
    if (leaving) field[c] = 0;
  }
}

void Rollout::move(Lane& lane, int index, int row, const float* field, bool fed_back) {
  const float rate = flow_.rate();
  const std::size_t size = lane.state.size();
  const bool training = learning_.gradient != nullptr;
  const bool frozen = lane.time - lane.interrupted_at >= k_longest_flow;
  float moved_by = 1;
  double arrival = lane.time + 1;
  while (true) {
    const Stop& stop = lane.stops.front();
    const double lead = stop.time - lane.input_time;
    const bool forgets =
        !training && stop.input && !stop.reported && lead > k_forgotten * model_.timing.reach;
    if (stop.time > arrival + k_time_slack && !frozen && !forgets) break;
    // The next tick's feedback will be this stop's forecast.
    if (fed_back && stop.time == arrival && !stop.interrupts() && lane.stops.size() > 1 &&
        !frozen) {
      break;
    }

    const float fraction = frozen || forgets ? 0 : static_cast<float>(stop.time - lane.time);
    if (stop.reported || stop.input) {
      const int state_row = fed_back && fraction == 0 ? -1 : unread_++;
      if (state_row >= 0) {
        states_.grow(unread_);
        advance(states_[state_row], lane.state.data(), rate * fraction, field, size);
      }
      visits_.push_back({index, &stop, static_cast<float>(lead), lane.inputs,
                         stop.reported ? reported_++ : -1, row, fraction, state_row});
    }
    lane.stops = lane.stops.subspan(1);
    if (stop.interrupts()) {
      if (stop.covariates) {
        std::copy_n(stop.context, lane.covariates.size(), lane.covariates.data());
      }
      if (stop.input) inputs_.push_back({&lane, &stop, count_of(visits_) - 1});
      if (stop.event) events_.push_back({&lane, &stop, -1});
      moved_by = fraction;
      arrival = lane.interrupted_at = stop.time;
      break;
    }
    if (lane.stops.empty()) {  // stay on the lane's own grid, for any stops that come later
      moved_by = 0;
      arrival = lane.time;
      break;
    }
  }
  advance(lane.state.data(), lane.state.data(), rate * moved_by, field, size);
  lane.time = arrival;
  if (!training) return;
  moved_.push_back(&lane);
  moved_by_.push_back(moved_by);
}

void Rollout::read_before(Lane* first_lane, int first_visit) {
  forecasts_.grow(unread_);
  readout_.forward(states_.from(0), std::exchange(unread_, 0), forecasts_.from(0));
  before.grow(visits_.size());
  for (int i = first_visit; i < count_of(visits_); ++i) {
    const Visit& visit = visits_[i];
    const Lane& lane = first_lane[visit.lane];
    const bool read = visit.state_row >= 0;
    const float* forecast = read ? forecasts_[visit.state_row] : flow_.feedback(visit.field_row);
    put(before[i], {forecast, forecast + model_.shape.coordinates});
    if (visit.band < 0) continue;
    // Only the filter's bands look at the state, and it has no feedback.
    bands_.add(lane, *visit.stop, read ? states_[visit.state_row] : lane.state.data(), forecast);
  }
}

void Rollout::read_after(Arrivals arrivals) {
  const int count = count_of(arrivals);
  states_.grow(count);
  for (int r = 0; r < count; ++r) put(states_[r], arrivals[r].lane->state);
  forecasts_.grow(count);
  readout_.forward(states_.from(0), count, forecasts_.from(0));
  after.grow(visits_.size());
  for (int r = 0; r < count; ++r) {
    std::copy_n(forecasts_[r], after.stride(), after[arrivals[r].visit]);
  }
}

void Rollout::backward(std::span<Lane> lanes) {
  for (Lane& lane : lanes) {
    std::fill(lane.state_slope.begin(), lane.state_slope.end(), 0.F);
    std::fill(lane.anchor_slope.begin(), lane.anchor_slope.end(), 0.F);
  }
  for (std::size_t i = ticks_.size() - 1; i > 0; --i) tick_backward(ticks_[i - 1], ticks_[i]);
  for (Tape* tape : tapes()) tape->flush();
}

void Rollout::read_before_backward(const Tick& from, const Tick& to, LaneList lanes,
                                   Rows field_slopes) {
  const int d = model_.shape.coordinates;
  int count = 0;
  for (int i = from.visits; i < to.visits; ++i) {
    if (visits_[i].state_row < 0) {
      add(flow_.feedback(visits_[i].field_row), before_slopes[i], d);
    } else {
      put(forecasts_[count++], {before_slopes[i], before_slopes[i] + d});
    }
  }
  const Rows slopes = states_.zeros(count);
  readout_.backward(forecasts_.from(0), count, slopes);
  const std::size_t size = states_.stride();
  for (const Visit& visit : std::span(visits_).first(to.visits).subspan(from.visits)) {
    if (visit.state_row < 0) continue;
    float* state_slope = lanes[visit.field_row]->state_slope.data();
    float* field_slope = field_slopes[visit.field_row];
    advance(field_slope, field_slope, flow_.rate() * visit.fraction, slopes[visit.state_row], size);
    advance(state_slope, state_slope, 1, slopes[visit.state_row], size);
  }
}

void Rollout::read_after_backward(Arrivals arrivals) {
  const int count = count_of(arrivals);
  for (int r = 0; r < count; ++r) {
    std::copy_n(after_slopes[arrivals[r].visit], after.stride(), forecasts_[r]);
  }
  const Rows slopes = states_.zeros(count);
  readout_.backward(forecasts_.from(0), count, slopes);
  for (int r = 0; r < count; ++r) {
    add(arrivals[r].lane->state_slope.data(), slopes[r], model_.shape.state());
  }
}

void Rollout::tick_backward(const Tick& from, const Tick& to) {
  if (to.events > from.events) {
    impulse_.backward(std::span(events_).subspan(from.events, to.events - from.events));
  }
  if (to.inputs > from.inputs) {
    const Arrivals arrivals = std::span(inputs_).subspan(from.inputs, to.inputs - from.inputs);
    if (learning_.read_after) read_after_backward(arrivals);
    jump_->backward(arrivals, before_slopes.from(0));
  }

  const float rate = flow_.rate();
  const std::size_t size = states_.stride();
  const LaneList lanes = std::span(moved_).subspan(from.moves, to.moves - from.moves);
  const Rows field = from.flows ? flow_.pop(count_of(lanes)) : no_field_.zeros(lanes.size());
  for (int row = 0; row < count_of(lanes); ++row) {
    const float steps = moved_by_[from.moves + row];
    float* slope = lanes[row]->state_slope.data();
    advance(field[row], field[row], rate * steps, slope, size);
    advance(slope, slope, -learning_.fade * steps, slope, size);
  }
  if (to.visits > from.visits) read_before_backward(from, to, lanes, field);
  if (from.flows) flow_.backward(lanes);
}

}  // namespace driftline

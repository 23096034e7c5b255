#pragma once

#include "paths/bands.hpp"
#include "paths/flow.hpp"
#include "paths/impulse.hpp"

namespace driftline {

// A forecast at a reported stop or an input, made before the input.
struct Visit {
  int lane;
  const Stop* stop;
  float lead;
  int inputs;      // measured ones, so far
  int band;        // -1 if it is not reported
  int field_row;   // in its tick
  float fraction;  // of a step, from the lane's state
  int state_row;   // in its tick; -1 if the field's feedback is this very forecast
};

// One thread's workspace for taking lanes through their stops, and for differentiating that.
//
// Lanes do not share a grid. In each tick every lane takes one Euler step from its own time, cut
// short by the first stop that interrupts. So no other lane and no reported stop affects a lane.
class Rollout {
 public:
  struct Learning {
    float* gradient = nullptr;
    float* band_gradient = nullptr;
    float dropout = 0;
    // Going back, slopes lose this share each step. Through chaos they would grow into noise, and
    // the true conditional mean is still where the faded gradient vanishes.
    float fade = 0;
    std::uint64_t seed = 0;
    bool read_after = false;  // also keep the forecasts just after each input
  };

  explicit Rollout(const JumpOde& model);
  Rollout(const Rollout&) = delete;
  Rollout& operator=(const Rollout&) = delete;

  void forward(std::span<Lane> lanes) { forward(lanes, Learning()); }
  void forward(std::span<Lane> lanes, const Learning& learning);

  // Once the loss has filled the slopes of `before` and `after`.
  void backward(std::span<Lane> lanes);

  // Each lane's in the order of its stops. Every matrix below has a row for each.
  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }
  [[nodiscard]] const float* band(const Visit& visit) const { return bands_.distances(visit.band); }

  Matrix before;
  Matrix after;
  Matrix before_slopes;
  Matrix after_slopes;

 private:
  // Where each list stood when a tick began.
  struct Tick {
    int moves, visits, inputs, events;
    bool flows = true;  // false if every lane only takes its first input
  };

  [[nodiscard]] Tick mark() const;
  [[nodiscard]] std::array<Tape*, 4> tapes();
  void tick(Lane* first_lane);
  void contain(const Lane& lane, float* field) const;
  void move(Lane& lane, int index, int row, const float* field, bool fed_back);
  void read_before(Lane* first_lane, int first_visit);
  void read_before_backward(const Tick& from, const Tick& to, LaneList lanes, Rows field_slopes);
  void read_after(Arrivals arrivals);
  void read_after_backward(Arrivals arrivals);
  void tick_backward(const Tick& from, const Tick& to);

  const JumpOde& model_;
  Readout readout_;
  Flow flow_;
  std::unique_ptr<Jump> jump_;
  Impulse impulse_;
  Bands bands_;
  Learning learning_;
  int reported_ = 0;

  std::vector<Lane*> active_;
  Matrix states_;
  int unread_ = 0;  // of those
  Matrix forecasts_;
  Matrix no_field_;
  std::vector<Tick> ticks_;
  std::vector<Lane*> moved_;
  std::vector<float> moved_by_;
  std::vector<Visit> visits_;
  std::vector<Arrival> inputs_;
  std::vector<Arrival> events_;
};

}  // namespace driftline

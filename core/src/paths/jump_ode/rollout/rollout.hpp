#pragma once

#include "paths/jump_ode/model/bands.hpp"
#include "paths/jump_ode/model/components.hpp"
#include "paths/jump_ode/model/impulse.hpp"

namespace driftline::paths::jump_ode {

// A visit is a forecast at a reported time point or at an input, made before the input.
struct Visit {
  int path;
  const TimePoint* point;
  float lead;
  int inputs;      // The path has had this many measured inputs so far.
  int band;        // It is -1 if the visit is not reported.
  int field_row;   // This is a row of its tick.
  float fraction;  // The visit lies this share of a step past the path's state.
  int state_row;   // So is this, or it is -1 if the field's feedback is this very forecast.
};

// One thread's workspace for taking paths through their time points, and for differentiating that.
//
// Paths do not share a grid. In each tick every path takes one Euler step from its own time, cut
// short by the first time point that interrupts. So no other path and no reported time point
// affects a path.
class Rollout {
 public:
  struct Learning {
    float* gradient = nullptr;
    float* band_gradient = nullptr;
    int band_stride = 1;  // The bands learn from one path in this many.
    float dropout = 0;
    // Going back, gradients lose this share each step. Through chaos they would grow into noise,
    // and the true conditional mean is still where the faded gradient vanishes.
    float adjoint_decay = 0;
    std::uint64_t seed = 0;
    bool read_after = false;  // The forecasts just after each input are kept too.
  };

  explicit Rollout(const JumpOde& model);
  Rollout(const Rollout&) = delete;
  Rollout& operator=(const Rollout&) = delete;

  void forward(std::span<PathState> paths) { forward(paths, Learning()); }
  void forward(std::span<PathState> paths, const Learning& learning);

  // Call this once the loss has filled the gradients of `before` and `after`.
  void backward(std::span<PathState> paths);

  // Each path's visits are in order of time. Every matrix below has a row for each.
  [[nodiscard]] const std::vector<Visit>& visits() const { return visits_; }
  [[nodiscard]] const float* band(const Visit& visit) const { return bands_.distances(visit.band); }

  nn::Matrix before;
  nn::Matrix after;
  nn::Matrix before_grads;
  nn::Matrix after_grads;

 private:
  // This records where each list stood when a tick began.
  struct Tick {
    int moves, visits, inputs, events;
    bool flows = true;  // It is false if every path only takes its first input.
  };

  // This is one path's part in a tick.
  struct Mover {
    PathState& path;
    int index;  // This is its place among all the paths, and `row` its place in this tick.
    int row;
    const float* field;
    bool fed_back;  // The field's output feedback holds the forecast at the path's own time.
  };

  struct StepEnd {
    double time;
    float fraction;  // The state moves by this share of a solver step.
  };

  [[nodiscard]] Tick mark() const;
  [[nodiscard]] std::array<nn::Tape*, 4> tapes();
  void tick(PathState* first_path);
  [[nodiscard]] bool training() const { return learning_.gradient != nullptr; }

  // These take one path through a tick: `move` ends it at `end_of_step`, having called `visit` at
  // each time point on the way, and `interrupt` at the one that cuts the step short.
  void move(const Mover& mover);
  [[nodiscard]] StepEnd end_of_step(const Mover& mover);
  void visit(const Mover& mover, const TimePoint& point, float fraction);
  void interrupt(PathState& path, const TimePoint& point);
  void read_before(PathState* first_path, int first_visit);
  void read_before_backward(const Tick& from, const Tick& to, PathList paths, nn::Rows field_grads);
  void read_after(Arrivals arrivals);
  void read_after_backward(Arrivals arrivals);
  void tick_backward(const Tick& from, const Tick& to);

  const JumpOde& model_;
  std::unique_ptr<Readout> readout_;
  std::unique_ptr<Flow> flow_;
  std::unique_ptr<Jump> jump_;
  Impulse impulse_;
  Bands bands_;
  Learning learning_;
  int reported_ = 0;

  std::vector<PathState*> active_;
  nn::Matrix states_;
  int unread_ = 0;  // This many of those have no forecast yet.
  nn::Matrix forecasts_;
  nn::Matrix no_field_;
  std::vector<Tick> ticks_;
  std::vector<PathState*> moved_;
  std::vector<float> moved_by_;
  std::vector<Visit> visits_;
  std::vector<Arrival> inputs_;
  std::vector<Arrival> events_;
};

}  // namespace driftline::paths::jump_ode

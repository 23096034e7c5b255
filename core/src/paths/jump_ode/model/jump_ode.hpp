#pragma once

#include <cmath>
#include <vector>

#include "base/times.hpp"
#include "driftline/options.hpp"
#include "nn/network.hpp"
#include "storage/model_file.hpp"
#include "training/scaling.hpp"

namespace driftline::paths::jump_ode {

// These numbers decide the networks' sizes.
struct Shape {
  Architecture architecture = Architecture::filter;
  int coordinates = 0;
  int covariates = 0;
  int events = 0;
  int latent = 0;
  int width = 0;
  int depth = 0;
  int signature = 0;      // This is the signature's level, or 0 for none.
  bool feedback = false;  // The published field also sees the forecast.
  bool masked = false;    // The jump is told which coordinates an observation lacks.
  bool curved = false;    // The field also gives the forecast's curvature within a solver step.

  // The published state is all latent, and the filter's has the forecast before its memory.
  [[nodiscard]] int memory() const { return architecture == Architecture::filter ? latent : 0; }
  [[nodiscard]] int state() const {
    return architecture == Architecture::filter ? coordinates + latent : latent;
  }
  // The curvatures follow the state's padded row.
  [[nodiscard]] int field_outputs() const {
    return curved ? nn::padded(state()) + coordinates : state();
  }
  [[nodiscard]] int columns() const { return coordinates + covariates + events; }
};

// The model measures time in solver steps from a path's origin.
struct Timing {
  double step = 1;  // This is the solver step, in the data's units.
  // Where the paths share a start it is their origin. Otherwise each path's first record is.
  bool shared_start = false;
  double start = 0;
  double span = 0;            // The clock stops here. It is 0 for a model without one.
  double horizon_steps = 0;   // This is the longest lead time that was trained.
  double gap = 1;             // This is the usual time between observations.
  double unit = 1;            // The published networks see a step as this long.
  bool blank_starts = false;  // Paths may begin with covariates or events alone.

  // Returns the origin of a path whose first record is at `first`.
  [[nodiscard]] double origin(double first) const;

  // Whether one of the data's times is at or before another, allowing for rounding.
  [[nodiscard]] bool not_after(double time, double limit) const {
    return base::not_after(time, limit, step);
  }
};

// This sums up each coordinate of the training table, in scaled units.
struct Population {
  std::vector<double> mean;
  std::vector<double> lower;  // These two bound the central 90%.
  std::vector<double> upper;
  std::vector<double> least;
  std::vector<double> most;
  std::vector<double> change;      // This is the root mean square change between observations.
  std::vector<double> first_mean;  // These two describe the paths' first values.
  std::vector<double> first_spread;
};

struct JumpOde {
  // Makes a model whose weights are all zero.
  JumpOde(const Shape& shape, const Timing& timing, training::Scaling scaling,
          Population population);

  [[nodiscard]] static JumpOde load(const storage::ModelFile& file, const table::Schema& schema);
  void save(storage::ModelFile& file) const;

  void initialise(std::uint64_t seed);

  Shape shape;
  Timing timing;
  training::Scaling scaling;
  Population population;

  nn::Parameters parameters;
  nn::Network field;
  nn::Network jump;
  nn::Network readout;  // Only the published model has one.
  nn::Network impulse;  // Only a model with events has one.

  // The bands have their own weights, so that training them cannot change the mean.
  nn::Parameters band_parameters;
  nn::Network band;
  std::vector<double> band_factors;  // Calibration gives each coordinate a lower and an upper one.
};

}  // namespace driftline::paths::jump_ode

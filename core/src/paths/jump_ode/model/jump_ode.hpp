#pragma once

#include <cmath>
#include <vector>

#include "base/times.hpp"
#include "driftline/options.hpp"
#include "nn/network.hpp"
#include "storage/model_file.hpp"
#include "training/scaling.hpp"

namespace driftline::paths::jump_ode {

// What decides the networks' sizes.
struct Shape {
  Architecture architecture = Architecture::filter;
  int coordinates = 0;
  int covariates = 0;
  int events = 0;
  int latent = 0;
  int width = 0;
  int depth = 0;
  int signature = 0;      // its level
  bool feedback = false;  // published only: the filter's state already holds the forecast
  bool masked = false;    // some observations lack coordinates, so the jump is told which

  // The published state is all latent, and the filter's has the forecast before its memory.
  [[nodiscard]] int memory() const { return architecture == Architecture::filter ? latent : 0; }
  [[nodiscard]] int state() const {
    return architecture == Architecture::filter ? coordinates + latent : latent;
  }
  [[nodiscard]] int columns() const { return coordinates + covariates + events; }
};

// The model measures time in solver steps from a path's origin.
struct Timing {
  double step = 1;  // in the data's units
  // Where the paths share a start it is their origin. Otherwise each path's first record is.
  bool shared_start = false;
  double start = 0;
  double span = 0;            // the clock time points here; 0 for a model without one
  double horizon_steps = 0;   // the longest lead time trained
  double gap = 1;             // the usual time between observations
  double unit = 1;            // published only: a step, in the time that its networks see
  bool blank_starts = false;  // paths may begin with covariates or events alone

  // The origin of a path whose first record is at `first`.
  [[nodiscard]] double origin(double first) const;

  // Whether one of the data's times is at or before another, allowing for rounding.
  [[nodiscard]] bool not_after(double time, double limit) const {
    return base::not_after(time, limit, step);
  }
};

// What training saw of each coordinate, in scaled units.
struct Population {
  std::vector<double> mean;
  std::vector<double> lower;  // the central 90%
  std::vector<double> upper;
  std::vector<double> least;
  std::vector<double> most;
  std::vector<double> change;      // root mean square from one observation to the next
  std::vector<double> first_mean;  // of each path's first value
  std::vector<double> first_spread;
};

struct JumpOde {
  // With all weights zero.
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
  nn::Network readout;  // published only
  nn::Network impulse;  // with events only

  // Apart, so that training the bands cannot change the mean.
  nn::Parameters band_parameters;
  nn::Network band;
  std::vector<double> band_factors;  // from calibration: lower then upper, for each coordinate
};

}  // namespace driftline::paths::jump_ode

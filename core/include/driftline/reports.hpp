#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

// These are the errors of path forecasts over some set of values, in the data's units.
struct Errors {
  std::size_t count = 0;
  double mse = 0;
  double mae = 0;
  double coverage = 0;             // This share of the values lies inside the 90% band.
  double last_value_mse = 0;       // This baseline holds the last observed value.
  double population_mean_mse = 0;  // This baseline forecasts the mean of the training data.
  double interval_score = 0;       // This is the band's width, plus 20 times the size of a miss.
  double seasonal_mse = 0;         // This baseline repeats the last season, or else the last value.
  bool seasonal = false;           // The model found a season for that baseline to repeat.
};

struct CoordinateErrors {
  std::string name;
  Errors errors;
};

struct LeadErrors {
  double from = 0;  // A lead is the time since the last input, in the data's units.
  double to = 0;
  Errors errors;
};

struct PathScores {
  Errors overall;
  std::vector<CoordinateErrors> by_coordinate;
  std::vector<LeadErrors> by_lead;
};

// These are the distances between one forecast snapshot and the observed one, in the data's units.
struct SnapshotScore {
  double time = 0;
  std::size_t count = 0;
  double w1 = 0;
  bool estimated = false;          // The samples were too large for an exact W1.
  double floor = 0;                // A perfect forecast of this size would score about this W1.
  bool floor_from_halves = false;  // The floor was estimated by splitting the observed snapshot.
  double unmoved = 0;              // This is the W1 of a population that stays where it was.
  double energy = 0;
  double spread = 0;  // This is the forecast's spread over the observed one.
  std::vector<double> w1_by_coordinate;

  // Each condition is scored apart, and the fields above are then the means of those scores.
  std::vector<SnapshotScore> by_condition;
  std::string condition;  // This names an entry of `by_condition`, as in "arm=treated, dose=2".
};

struct Evaluation {
  std::optional<PathScores> paths;
  std::vector<SnapshotScore> snapshots;
  std::vector<std::string> coordinates;
  std::vector<std::string> notes;
  std::optional<Table> rows;  // On request, this has each value with its forecast, band and lead.
};

struct Progress {
  int step = 0;
  int steps = 0;
  double loss = 0;                      // This is a running mean over recent batches.
  std::optional<double> held_out_loss;  // This dates from the latest validation.
};

struct Summary {
  Reading reading;
  int steps = 0;        // Training took this many iterations.
  int best_step = 0;    // The kept weights come from this iteration.
  int recoveries = 0;   // Training diverged and went back this many times.
  std::string stopped;  // This says why training stopped.
  Evaluation held_out;
};

struct BlendShare {
  std::string model;
  double weight = 0;  // This is the model's mean weight over the coordinates.
};

struct ModelInfo {
  Reading reading;  // This describes the training table.
  std::size_t parameters = 0;
  double step = 0;            // The solver takes steps of this length, in the data's time units.
  double horizon = 0;         // The model was trained to forecast this far ahead.
  std::string formula;        // If an SDE's drift has a formula, each coordinate has a line here.
  std::vector<double> sigma;  // This is each coordinate's noise, or its factor in `noise_formula`.
  std::string type;           // This is "linear", "jump-ode", "sde", "blend" or "snapshot-sde".
  std::vector<BlendShare> blend;   // The forecasts of these models of paths are averaged.
  std::vector<std::string> found;  // These say in plain words what the fit found.

  // Where an SDE's noise depends on the state, this has a line for each coordinate, such as
  // "noise of x = 0.4*x". It is empty where all the noise is constant.
  std::string noise_formula;

  // For snapshots, this is "none", "learned" or "given". For paths, it is empty.
  std::string growth;
};

// These write JSON with the fields above in camelCase, as `--json` prints it and the JavaScript
// package returns it.
[[nodiscard]] std::string to_json(const Reading& reading);
[[nodiscard]] std::string to_json(const Evaluation& evaluation);
[[nodiscard]] std::string to_json(const Progress& progress);
[[nodiscard]] std::string to_json(const Summary& summary);
[[nodiscard]] std::string to_json(const ModelInfo& info);

}  // namespace driftline

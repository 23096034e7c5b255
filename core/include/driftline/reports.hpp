#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

// Errors of path forecasts over some set of values, in the data's units.
struct Errors {
  std::size_t count = 0;
  double mse = 0;
  double mae = 0;
  double coverage = 0;             // the share of values inside the 90% band
  double last_value_mse = 0;       // baseline: hold the last observed value
  double population_mean_mse = 0;  // baseline: the mean of the training data
  double interval_score = 0;       // the band's width, plus 20 times the distance of a miss
  double seasonal_mse = 0;         // baseline: the value a season earlier, or else the last one
  bool seasonal = false;           // the model found a season, so that baseline is its own
};

struct CoordinateErrors {
  std::string name;
  Errors errors;
};

struct LeadErrors {
  double from = 0;  // time since the last input, in the data's units
  double to = 0;
  Errors errors;
};

struct PathScores {
  Errors overall;
  std::vector<CoordinateErrors> by_coordinate;
  std::vector<LeadErrors> by_lead;
};

// Distances between one forecast snapshot and the observed one, in the data's units.
struct SnapshotScore {
  double time = 0;
  std::size_t count = 0;
  double w1 = 0;
  bool estimated = false;  // the samples were too large for an exact W1
  double floor = 0;        // W1 between two true samples
  bool floor_from_halves = false;
  double unmoved = 0;  // baseline: W1 if the population stays where it was
  double energy = 0;
  double spread = 0;  // the forecast's spread over the observed one
  std::vector<double> w1_by_coordinate;
};

struct Evaluation {
  std::optional<PathScores> paths;
  std::vector<SnapshotScore> snapshots;
  std::vector<std::string> coordinates;
  std::vector<std::string> notes;
  std::optional<Table> rows;  // if asked for: each scored value with its forecast, band and lead
};

struct Progress {
  int step = 0;
  int steps = 0;
  double loss = 0;                      // a running mean over recent batches
  std::optional<double> held_out_loss;  // at the latest validation
};

struct Summary {
  Reading reading;
  int steps = 0;        // taken
  int best_step = 0;    // where the kept weights come from
  int recoveries = 0;   // times that training diverged and went back
  std::string stopped;  // why
  Evaluation held_out;
};

struct BlendShare {
  std::string model;
  double weight = 0;  // its mean over the coordinates
};

struct ModelInfo {
  Reading reading;  // of the training table
  std::size_t parameters = 0;
  double step = 0;                 // the solver's, in the data's time units
  double horizon = 0;              // how far ahead it was trained
  std::string formula;             // snapshots: the drift, where it has a formula
  std::vector<double> sigma;       // snapshots: the noise of each coordinate
  std::string type;                // "linear", "jump-ode", "sde", "blend" or "snapshot-sde"
  std::vector<BlendShare> blend;   // paths: the models whose forecasts are averaged
  std::vector<std::string> found;  // what the fit found, in plain words
};

// JSON with the fields above in camelCase, as `--json` prints and the JavaScript package returns.
[[nodiscard]] std::string to_json(const Reading& reading);
[[nodiscard]] std::string to_json(const Evaluation& evaluation);
[[nodiscard]] std::string to_json(const Progress& progress);
[[nodiscard]] std::string to_json(const Summary& summary);
[[nodiscard]] std::string to_json(const ModelInfo& info);

}  // namespace driftline

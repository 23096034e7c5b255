#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/executor.hpp"
#include "base/memento.hpp"
#include "driftline/reports.hpp"
#include "paths/caveats.hpp"
#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::paths {

// Asks for one path of a table at some sorted times. The forecast at a time uses the measurements
// up to that time, and every covariate and event before it.
struct PathQuery {
  std::size_t path = 0;
  std::size_t inputs_end = 0;  // The measurements from this row of the table on are hidden.
  std::span<const double> times;
  bool strict = false;        // A measurement at the very time is hidden too.
  std::size_t first_row = 0;  // The answers go to the rows of `Predictions` from here.
};

// The standard normal's 95% quantile, which gives the upper side of a 90% band.
inline constexpr double k_band_score = 1.6448536269514722;

// Predictive distributions in the data's units. For each row and coordinate there is the mean, and
// then a quantile for each normal score: the score s asks for the quantile at level Phi(s).
struct Predictions {
  Predictions(std::vector<double> scores, std::size_t coordinates, std::size_t rows)
      : scores(std::move(scores)),
        coordinates(coordinates),
        values(rows * coordinates * width()),
        novelty(rows) {}

  [[nodiscard]] std::size_t width() const { return 1 + scores.size(); }
  [[nodiscard]] std::size_t rows() const { return novelty.size(); }
  [[nodiscard]] std::span<double> at(std::size_t row, std::size_t coordinate) {
    return {&values[(row * coordinates + coordinate) * width()], width()};
  }
  [[nodiscard]] std::span<const double> at(std::size_t row, std::size_t coordinate) const {
    return {&values[(row * coordinates + coordinate) * width()], width()};
  }

  std::vector<double> scores;
  std::size_t coordinates;
  std::vector<double> values;
  // How far each row's question lies outside what the model was trained on, as a share of that
  // range. It stays 0 for a model whose own bands allow for extrapolation.
  std::vector<float> novelty;
  Caveats caveats;
};

// Follows one path a row at a time, at a cost that does not grow with its history.
class PathFilter {
 public:
  virtual ~PathFilter() = default;

  // Takes a row of coordinates, covariates and events, NaN where empty. Times must increase.
  virtual void observe(double time, std::span<const double> row, Caveats& caveats) = 0;

  // Fills a row of `out` for each of these sorted times, which start from the last observation.
  virtual void forecast(std::span<const double> times, Predictions& out) = 0;

  // Lists all that it knows of the path, so that one filter can serve many paths in turn.
  virtual void remember(base::Memento& memento) = 0;
};

// Anything that forecasts a distribution from a path's history. Validation, blending, scoring, the
// tracker and model files all work on this interface. A model never changes once it is made.
class PathModel {
 public:
  virtual ~PathModel() = default;

  // Its name as the option `model` and model files have it.
  [[nodiscard]] virtual std::string_view type() const = 0;
  virtual void save(storage::ModelFile& file) const = 0;

  // Whether the forecast at the time of a measurement is that measurement.
  [[nodiscard]] virtual bool keeps_measurements() const { return true; }

  // Adds its parameters to the count, and sets whichever other fields it has.
  virtual void describe(const table::Schema& schema, ModelInfo& info) const = 0;

  // No other query or time changes an answer.
  virtual void predict(const table::Dataset& data, std::span<const PathQuery> queries,
                       base::Executor& executor, Predictions& out) const = 0;

  // The model must outlive the filter, which gives the same forecasts as `predict`.
  [[nodiscard]] virtual std::unique_ptr<PathFilter> filter() const = 0;
};

}  // namespace driftline::paths

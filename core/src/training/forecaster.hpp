#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/executor.hpp"
#include "driftline/model.hpp"
#include "scoring/truth.hpp"
#include "storage/model_file.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::training {

// An origin is what every model keeps of its training.
struct Origin {
  table::Schema schema;
  Options options;
  std::size_t groups = 0;
  std::size_t values = 0;
};

// These are the parts of a request that only models of paths serve, as the public options describe
// them.
struct Wanted {
  std::optional<Times> ahead;
  double level = ForecastOptions().level;
  std::vector<double> quantiles;
  int draws = ForecastOptions().draws;
  bool rows = false;

  bool operator==(const Wanted&) const = default;
};

// A query is what every question to a model comes with.
struct Query {
  const table::Dataset& data;
  std::optional<double> until;  // Measurements after this time are hidden.
  std::uint64_t seed;
  base::Executor& executor;
  Wanted wanted = {};
};

// A forecaster is a trained model of paths or of snapshots, behind the public `Model`.
class Forecaster {
 public:
  explicit Forecaster(Origin origin) : origin_(std::move(origin)) {}
  virtual ~Forecaster() = default;

  [[nodiscard]] const Origin& origin() const { return origin_; }

  // Adds the model's type and contents to the file. The caller saves the origin.
  virtual void save(storage::ModelFile& file) const = 0;
  [[nodiscard]] virtual ModelInfo info() const = 0;

  [[nodiscard]] virtual Forecast forecast(const Query& query,
                                          const std::vector<double>& times) const = 0;

  // Scores against the measurements, or against `truth` if that is not null.
  [[nodiscard]] virtual Evaluation evaluate(const Query& query,
                                            const scoring::Truth* truth) const = 0;

  [[nodiscard]] virtual Table sample_paths(const Query& query,
                                           const std::vector<double>& times) const = 0;

  // A model that cannot do one of these refuses it.
  [[nodiscard]] virtual Forecast fill(const Query& query, const std::vector<double>& times) const;
  [[nodiscard]] virtual std::unique_ptr<Tracker> track() const;
  [[nodiscard]] virtual Table drift(const Table& points) const;
  [[nodiscard]] virtual Table noise(const Table& points) const;
  [[nodiscard]] virtual Table growth(const Table& points) const;

  // The label in question is the first of the dataset's.
  [[nodiscard]] virtual Table fates(const Query& query, const std::vector<double>& times) const;

 private:
  Origin origin_;
};

}  // namespace driftline::training

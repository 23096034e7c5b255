#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/options.hpp"
#include "driftline/reports.hpp"
#include "driftline/table.hpp"

namespace driftline {

struct ForecastOptions {
  Times times;                // with none, each path's own future at the table's usual spacing
  std::optional<Time> until;  // hides the measurements after this time
  std::uint64_t seed = 0;     // the noise of samples and of snapshots
  int threads = 0;            // 0 uses every core
  TableOptions table;         // where the table differs from the one trained on

  // Paths
  std::optional<Times> ahead;     // in place of `times`: leads from each path's last measurement
  double level = 0.9;             // the chance that the band holds a measurement
  std::vector<double> quantiles;  // further columns, such as "x_q0.975"
  int draws = 100;                // sampled futures of each path
};

struct EvaluateOptions {
  std::optional<Time> until;  // score what comes after this; else each time from earlier ones
  std::string truth;          // a simulated system whose exact answer is scored against
  std::uint64_t seed = 0;
  int threads = 0;
  TableOptions table;
  bool rows = false;  // paths: also list each scored value
};

struct CrossValidateOptions {
  int folds = 5;              // groups of subjects, or cut-off times in series
  std::optional<Time> until;  // subjects: hide what comes after this; series: the first cut-off
  bool rows = false;          // also list each scored value
};

struct Forecast {
  Table table;
  std::vector<std::string> notes;  // such as: some times lie beyond the trained horizon
};

// Follows one path, an observation at a time, at a cost that does not grow with its history.
class Tracker {
 public:
  virtual ~Tracker() = default;

  // Takes coordinates, covariates and events by name. Times must increase.
  virtual void observe(const Time& time, const std::map<std::string, double>& values) = 0;

  // Forecasts from the observations so far, at times from the last of them on.
  [[nodiscard]] virtual Forecast forecast(const Times& times) = 0;
  [[nodiscard]] virtual Forecast forecast(const Times& times, double level,
                                          const std::vector<double>& quantiles) = 0;
};

namespace training {
class Forecaster;
}

// A trained model. It never changes, so copies are cheap and threads may share it.
class Model {
 public:
  explicit Model(std::shared_ptr<const training::Forecaster> forecaster);

  // The bytes of a safetensors file.
  [[nodiscard]] static Model load(std::string_view bytes);
  [[nodiscard]] std::string save() const;

  [[nodiscard]] ModelInfo info() const;

  // The options to read further tables with, as `read_csv` takes them.
  [[nodiscard]] TableOptions table_options() const;

  // As the function `tidy`, with this model's columns: the names that a `Tracker` takes.
  [[nodiscard]] Table tidy(const Table& data, const TableOptions& options = {}) const;

  [[nodiscard]] Forecast forecast(const Table& data, const ForecastOptions& options) const;
  [[nodiscard]] Evaluation evaluate(const Table& data, const EvaluateOptions& options = {}) const;

  // Paths only: as a forecast, but from earlier and later measurements. With no times, it gives the
  // table's own rows with their empty cells filled.
  [[nodiscard]] Forecast fill(const Table& data, const ForecastOptions& options = {}) const;

  // Paths only.
  [[nodiscard]] std::unique_ptr<Tracker> track() const;

  // Snapshots only: the drift at each row of `points`, which has the coordinates and, where the
  // drift depends on it, the time.
  [[nodiscard]] Table drift(const Table& points) const;

  // For paths: `id,draw,time,<coordinates...>`, whole futures. For snapshots:
  // `id,time,<coordinates...>`, one sample path through `options.times` from each point of the
  // latest snapshot at or before the first of them.
  [[nodiscard]] Table sample_paths(const Table& data, const ForecastOptions& options) const;

 private:
  std::shared_ptr<const training::Forecaster> forecaster_;
};

// A fit that can be paused, looked at, saved and resumed.
class Training {
 public:
  Training(const Table& data, const Options& options);
  Training(Training&&) noexcept;
  Training& operator=(Training&&) noexcept;
  ~Training();

  // Takes one optimiser step. False once training has ended.
  bool step();

  [[nodiscard]] const Reading& reading() const;
  [[nodiscard]] Progress progress() const;

  // The best model so far. Asking for it does not change the rest of the training.
  [[nodiscard]] Model model();

  // The weights as they are now, with uncalibrated bands: cheap enough to draw while training.
  [[nodiscard]] Model preview();

  // Why training stopped, and how the best model does on the held-out data.
  [[nodiscard]] Summary summary();

  // A training of the same data and options that resumes these bytes ends with the same model.
  [[nodiscard]] std::string checkpoint();
  void resume(std::string_view checkpoint);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Trains to the end, or until `on_progress` returns false.
[[nodiscard]] Model fit(const Table& data, const Options& options = {},
                        const std::function<bool(const Progress&)>& on_progress = {});

// The report of `evaluate`, from models that never saw what they forecast. For snapshots it is
// `leave_one_time_out`.
[[nodiscard]] Evaluation cross_validate(const Table& data, const Options& options = {},
                                        const CrossValidateOptions& request = {});

// Snapshots only: leaves out each inner time in turn, trains on the rest and scores that time.
[[nodiscard]] Evaluation leave_one_time_out(const Table& data, const Options& options = {});

}  // namespace driftline

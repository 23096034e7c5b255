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
  Times times;                // With none, each path goes on at the table's usual spacing.
  std::optional<Time> until;  // Measurements after this time are hidden.
  std::uint64_t seed = 0;     // This seeds the noise of samples and of snapshots.
  int threads = 0;            // 0 uses every core.
  TableOptions table;         // These say where the table differs from the one trained on.

  // The rest are for paths.
  std::optional<Times> ahead;     // These leads from each path's last measurement replace `times`.
  double level = 0.9;             // The band holds a measurement with this chance.
  std::vector<double> quantiles;  // Each adds a column, such as "x_q0.975".
  int draws = 100;                // Each path gets this many sampled futures.
};

struct EvaluateOptions {
  // What comes after this time is scored. Without it, each time is scored from the earlier ones.
  std::optional<Time> until;
  std::string truth;  // The exact answer of this simulated system replaces the measurements.
  std::uint64_t seed = 0;
  int threads = 0;
  TableOptions table;
  bool rows = false;  // For paths, this also lists each scored value.
};

struct FateOptions {
  std::string label;          // This column holds the labels, such as cell types.
  Times times;                // The chances are those of the labels at these times.
  std::optional<Time> until;  // Members seen after this time are hidden.
  std::uint64_t seed = 0;
  int threads = 0;
  TableOptions table;
};

struct CrossValidateOptions {
  int folds = 5;  // Subjects are split into this many groups, and series cut at this many times.
  // For subjects, what comes after this time is hidden. For series, it is the first cut.
  std::optional<Time> until;
  bool rows = false;  // This also lists each scored value.
  // Any thread may ask this between iterations. If it returns false, `stopped` is thrown.
  std::function<bool()> keep_going;
};

struct Forecast {
  Table table;
  std::vector<std::string> notes;  // These warn, for example, of times past the trained horizon.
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

  // These read and write the bytes of a safetensors file.
  [[nodiscard]] static Model load(std::string_view bytes);
  [[nodiscard]] std::string save() const;

  [[nodiscard]] ModelInfo info() const;

  // Returns the options with which `read_csv` should read further tables.
  [[nodiscard]] TableOptions table_options() const;

  // Works as the function `tidy` does, with this model's columns. A `Tracker` takes their names.
  [[nodiscard]] Table tidy(const Table& data, const TableOptions& options = {}) const;

  // For paths, a forecast is `id,time,<c>,<c>_lower,<c>_upper,...`. For snapshots, it is
  // `time,<coordinates...>,<conditions...>,<labels...>`, a plain sample of the population in which
  // each point has the labels of the member that it comes from.
  [[nodiscard]] Forecast forecast(const Table& data, const ForecastOptions& options) const;
  [[nodiscard]] Evaluation evaluate(const Table& data, const EvaluateOptions& options = {}) const;

  // Estimates paths from earlier and later measurements, and lays them out as a forecast. With no
  // times, it returns the table's own rows with their empty cells filled.
  [[nodiscard]] Forecast fill(const Table& data, const ForecastOptions& options = {}) const;

  // Starts to follow one path. A model of snapshots refuses this.
  [[nodiscard]] std::unique_ptr<Tracker> track() const;

  // These evaluate an SDE at each row of `points`, which has the coordinates, any conditions and,
  // where the result depends on it, the time. For dX = g(X) dt + s(X) dW, `drift` returns g and
  // `noise` returns s, with a column for each coordinate. The model must be of snapshots, or of
  // paths with `model` set to sde.
  [[nodiscard]] Table drift(const Table& points) const;
  [[nodiscard]] Table noise(const Table& points) const;

  // Returns the column "growth", with the rate at which a member of a population multiplies at each
  // row of `points`. Learned rates are relative to the population's mean rate.
  [[nodiscard]] Table growth(const Table& points) const;

  // For paths, this returns whole futures as `id,draw,time,<coordinates...>`. For snapshots, it
  // returns `id,time,<coordinates...>,<conditions...>,<labels...>`, with one sample path from each
  // member of the latest snapshot at or before the first time. Members keep their order, ids and
  // labels. In a table without ids, a member's id is its row, counted from 0.
  [[nodiscard]] Table sample_paths(const Table& data, const ForecastOptions& options) const;

  // Returns `id,time,fate_time,<conditions...>,<labels...>,<label>=<level>...`, with a row for each
  // member of the snapshots and each of `options.times`. `time` is when the member was seen. Where
  // `fate_time` is later, the last columns hold its chance of having each label then. Where it is
  // earlier, they hold its chance of descending from a member that had the label then.
  [[nodiscard]] Table fates(const Table& data, const FateOptions& options) const;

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

  // Takes one optimiser step. Returns false once training has ended.
  bool step();

  [[nodiscard]] const Reading& reading() const;
  [[nodiscard]] Progress progress() const;

  // Returns the best model so far. Asking for it does not change the rest of the training.
  [[nodiscard]] Model model();

  // Returns the current weights with uncalibrated bands, which is cheap enough to draw often.
  [[nodiscard]] Model preview();

  // Says why training stopped, and how the best model does on the held-out data.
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

// Returns the report of `evaluate`, from models that never saw what they forecast. For snapshots it
// is `leave_one_time_out`.
[[nodiscard]] Evaluation cross_validate(const Table& data, const Options& options = {},
                                        const CrossValidateOptions& request = {});

// Leaves out each inner time of a table of snapshots in turn, trains on the rest and scores that
// time.
[[nodiscard]] Evaluation leave_one_time_out(const Table& data, const Options& options = {},
                                            const std::function<bool()>& keep_going = {});

}  // namespace driftline

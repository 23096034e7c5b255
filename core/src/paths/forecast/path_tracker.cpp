#include <atomic>
#include <unordered_map>
#include <utility>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "base/wording.hpp"
#include "paths/forecast/asked.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "table/numbers.hpp"

namespace driftline::paths {

// The linear model's state takes kilobytes, so a young path is kept as its rows, and gone through
// again. This many bound the cost of that.
constexpr std::size_t k_most_kept_rows = 24;

// Holds what is known of one path: either its state, or each row after its time.
struct TrackedPath {
  std::vector<std::byte> state;
  std::vector<double> rows;
  std::uint64_t version = 0;  // No two histories share one, and the empty one has 0.
  Caveats caveats;            // Only the last row's are kept, so that memory does not grow.
};

// A workspace is far larger than what is known of a path, so a model's trackers take turns with
// one. Each thread has its own for as long as a call lasts.
class TrackerWorkspace {
 public:
  explicit TrackerWorkspace(const PathForecaster& model)
      : model_(model),
        one_path_{.schema = model.origin().schema, .starts = {0, 0}},
        filter_(model.blend().filter()),
        history_(model.history()) {
    table::Schema& schema = one_path_.schema;
    schema.id.clear();
    band_.emplace(schema, training::Wanted().level, std::vector<double>());
    for (const auto* names : {&schema.coordinates, &schema.covariates, &schema.events}) {
      for (const std::string& name : *names) places_.emplace(name, places_.size());
    }
    for (const std::string& code : schema.missing) {
      if (const auto number = table::plain_number(code)) missing_.push_back(*number);
    }
    remember(blank_, base::Memento::Direction::save);
  }

  void take_up(TrackedPath& path) {
    if (std::exchange(version_, path.version) == path.version) return;
    remember(path.state.empty() ? blank_ : path.state, base::Memento::Direction::restore);
    const std::size_t width = one_path_.schema.width();
    Caveats told;
    for (std::size_t at = 0; at < path.rows.size(); at += 1 + width) {
      follow(path.rows[at], std::span(path.rows).subspan(at + 1, width), told);
    }
  }

  void observe(TrackedPath& path, const Time& when, const std::map<std::string, double>& values) {
    static std::atomic<std::uint64_t> versions = 0;
    const double time = table::parse_time(when, one_path_.schema);
    if (last_time_ && time <= *last_time_) {
      base::refuse_option("each observation must be later than the one before it");
    }
    const std::vector<double> row = row_of(values);
    path.caveats = {};
    follow(time, row, path.caveats);
    version_ = path.version = ++versions;
    if (path.state.empty() && path.rows.size() < k_most_kept_rows * (1 + row.size())) {
      path.rows.push_back(time);
      path.rows.insert(path.rows.end(), row.begin(), row.end());
      return;
    }
    path.rows = std::vector<double>();
    path.state.resize(blank_.size());
    remember(path.state, base::Memento::Direction::save);
  }

  [[nodiscard]] const AskedQuantiles& band() const { return *band_; }

  [[nodiscard]] Forecast forecast(const Times& times, const AskedQuantiles& quantiles,
                                  const Caveats& caveats) {
    const table::Schema& schema = one_path_.schema;
    const AskedTimes asked(one_path_, table::parse_times(times, schema));
    const table::SortedTimes& sorted = asked.of(0);
    if (last_time_ && !sorted.times.empty() &&
        !base::not_after(*last_time_, sorted.times.front(), model_.profile().spacing)) {
      base::refuse_option("a tracker cannot forecast before its last observation");
    }
    Forecast forecast{asked.blank_table(one_path_, quantiles.names)};
    Predictions predictions(quantiles.scores, schema.coordinates.size(), sorted.times.size());
    filter_->forecast(sorted.times, predictions);
    for (std::size_t i = 0; i < sorted.times.size(); ++i) {
      history_.finish(sorted.times[i], predictions, i, predictions.caveats);
      write_row(predictions, i, forecast.table, sorted.places[i]);
    }
    predictions.caveats.add(caveats);
    predictions.caveats.write(schema, {}, model_.profile().horizon, forecast.notes);
    return forecast;
  }

 private:
  void follow(double time, std::span<const double> row, Caveats& caveats) {
    filter_->observe(time, row, caveats);
    history_.reach(time);
    history_.measure(time, row);
    last_time_ = time;
  }

  void remember(std::vector<std::byte>& state, base::Memento::Direction direction) {
    base::Memento memento(state, direction);
    memento.values(last_time_);
    filter_->remember(memento);
    history_.remember(memento);
  }

  [[nodiscard]] std::vector<double> row_of(const std::map<std::string, double>& values) const {
    std::vector<double> row(one_path_.schema.width(), table::k_empty_cell);
    for (const auto& [name, value] : values) {
      const auto found = places_.find(name);
      if (found == places_.end()) {
        base::refuse_option("the model has no column called " + base::in_quotes(name));
      }
      if (std::isinf(value)) base::refuse_option(base::in_quotes(name) + " is infinite");
      if (std::ranges::count(missing_, value) == 0) row[found->second] = value;
    }
    return row;
  }

  const PathForecaster& model_;
  table::Dataset one_path_;  // It has no rows, and only gives forecasts their layout.
  std::unique_ptr<PathFilter> filter_;
  History history_;
  std::optional<AskedQuantiles> band_;
  std::unordered_map<std::string, std::size_t> places_;  // This is each column's place in a row.
  std::vector<double> missing_;
  std::optional<double> last_time_;
  std::uint64_t version_ = 0;
  std::vector<std::byte> blank_;
};

class PathTracker final : public Tracker {
 public:
  explicit PathTracker(std::shared_ptr<const PathForecaster> model) : model_(std::move(model)) {}

  void observe(const Time& time, const std::map<std::string, double>& values) override {
    std::shared_ptr<TrackerWorkspace> space = borrow();
    space->observe(path_, time, values);
    give_back(std::move(space));
  }

  Forecast forecast(const Times& times) override {
    std::shared_ptr<TrackerWorkspace> space = borrow();
    Forecast forecast = space->forecast(times, space->band(), path_.caveats);
    give_back(std::move(space));
    return forecast;
  }

  Forecast forecast(const Times& times, double level,
                    const std::vector<double>& quantiles) override {
    const AskedQuantiles asked(model_->origin().schema, level, quantiles);
    std::shared_ptr<TrackerWorkspace> space = borrow();
    Forecast forecast = space->forecast(times, asked, path_.caveats);
    give_back(std::move(space));
    return forecast;
  }

 private:
  // A call that throws keeps its workspace, which it may have left in any state.
  [[nodiscard]] std::shared_ptr<TrackerWorkspace> borrow() {
    std::shared_ptr<TrackerWorkspace> space;
    {
      const std::lock_guard lock(model_->idle_mutex_);
      if (auto& idle = model_->idle_workspaces_; !idle.empty()) {
        space = std::move(idle.back());
        idle.pop_back();
      }
    }
    if (!space) space = std::make_shared<TrackerWorkspace>(*model_);
    space->take_up(path_);
    return space;
  }

  void give_back(std::shared_ptr<TrackerWorkspace> space) const {
    const std::lock_guard lock(model_->idle_mutex_);
    model_->idle_workspaces_.push_back(std::move(space));
  }

  std::shared_ptr<const PathForecaster> model_;
  TrackedPath path_;
};

std::unique_ptr<Tracker> PathForecaster::track() const {
  return std::make_unique<PathTracker>(shared_from_this());
}

}  // namespace driftline::paths

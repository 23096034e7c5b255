#include <unordered_map>

#include "base/errors.hpp"
#include "base/times.hpp"
#include "base/wording.hpp"
#include "paths/forecast/asked.hpp"
#include "paths/forecast/path_forecaster.hpp"
#include "table/numbers.hpp"

namespace driftline::paths {
namespace {

class PathTracker final : public Tracker {
 public:
  explicit PathTracker(std::shared_ptr<const PathForecaster> model)
      : model_(std::move(model)),
        one_path_{.schema = model_->origin().schema, .starts = {0, 0}},
        filter_(model_->blend().filter()),
        history_(model_->history()) {
    table::Schema& schema = one_path_.schema;
    schema.id.clear();
    band_.emplace(schema, training::Wanted().level, std::vector<double>());
    for (const auto* names : {&schema.coordinates, &schema.covariates, &schema.events}) {
      for (const std::string& name : *names) places_.emplace(name, places_.size());
    }
    for (const std::string& code : schema.missing) {
      if (const auto number = table::plain_number(code)) missing_.push_back(*number);
    }
  }

  void observe(const Time& when, const std::map<std::string, double>& values) override {
    const double time = table::parse_time(when, one_path_.schema);
    if (last_time_ && time <= *last_time_) {
      base::refuse_option("each observation must be later than the one before it");
    }
    const std::vector<double> row = row_of(values);
    filter_->observe(time, row);
    history_.reach(time);
    history_.measure(time, row);
    last_time_ = time;
  }

  Forecast forecast(const Times& times) override { return forecast_with(times, *band_); }

  Forecast forecast(const Times& times, double level,
                    const std::vector<double>& quantiles) override {
    return forecast_with(times, {one_path_.schema, level, quantiles});
  }

 private:
  [[nodiscard]] Forecast forecast_with(const Times& times, const AskedQuantiles& quantiles) {
    const table::Schema& schema = one_path_.schema;
    const AskedTimes asked(one_path_, table::parse_times(times, schema));
    const table::SortedTimes& sorted = asked.of(0);
    if (last_time_ && !sorted.times.empty() &&
        !base::not_after(*last_time_, sorted.times.front(), model_->profile().spacing)) {
      base::refuse_option("a tracker cannot forecast before its last observation");
    }
    Forecast forecast{asked.blank_table(one_path_, quantiles.names)};
    Predictions predictions(quantiles.scores, schema.coordinates.size(), sorted.times.size());
    filter_->forecast(sorted.times, predictions);
    for (std::size_t i = 0; i < sorted.times.size(); ++i) {
      history_.finish(sorted.times[i], predictions, i, predictions.caveats);
      write_row(predictions, i, forecast.table, sorted.places[i]);
    }
    predictions.caveats.write(schema, {}, model_->profile().horizon, forecast.notes);
    return forecast;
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

  std::shared_ptr<const PathForecaster> model_;
  table::Dataset one_path_;  // It has no rows, and only gives forecasts their layout.
  std::unique_ptr<PathFilter> filter_;
  History history_;
  std::optional<AskedQuantiles> band_;
  std::unordered_map<std::string, std::size_t> places_;  // This is each column's place in a row.
  std::vector<double> missing_;
  std::optional<double> last_time_;
};

}  // namespace

std::unique_ptr<Tracker> PathForecaster::track() const {
  return std::make_unique<PathTracker>(shared_from_this());
}

}  // namespace driftline::paths

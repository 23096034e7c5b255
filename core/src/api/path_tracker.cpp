#include <limits>

#include "api/path_forecaster.hpp"
#include "api/path_table.hpp"
#include "driftline/error.hpp"
#include "table/numbers.hpp"

namespace driftline {
namespace {

// The lane stands at the last row, with that row's events still to come: a forecast at the time of
// an event is from just before it.
class PathTracker final : public Tracker {
 public:
  explicit PathTracker(std::shared_ptr<const PathForecaster> owner)
      : owner_(std::move(owner)),
        model_(owner_->model()),
        schema_(owner_->origin().schema),
        rows_(model_.shape, model_.scaling),
        script_(model_, rows_),
        predictor_(model_),
        lane_(model_.shape) {
    schema_.id.clear();
  }

  void observe(const Time& when, const std::map<std::string, double>& values) override {
    const double time = parse_time(when, schema_);
    if (last_time_ && time <= *last_time_) {
      throw Error(ErrorCode::bad_option, "each observation must be later than the one before it");
    }
    last_row_ = row_of(values);
    rows_.append(last_row_, last_time_.has_value());
    open_script();
    if (last_time_) script_.add_events(*last_time_, 0);
    script_.add_measurements(time, rows_.size() - 1, {.input = true});
    predictor_.follow(script_, lane_);
    if (script_.started()) origin_ = script_.origin();
    rows_.keep_only_last();
    last_time_ = time;
  }

  Forecast forecast(const Times& asked) override {
    const std::vector<double> times = parse_times(asked, schema_);
    const std::vector<std::size_t> order = time_order(times);
    Forecast forecast{path_table(schema_, {""}, times, band_names(schema_))};
    open_script();
    std::size_t at_last_row = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
      const double time = times[order[i]];
      if (last_time_ && !not_after(*last_time_, time, model_.timing)) {
        throw Error(ErrorCode::bad_option, "a tracker cannot forecast before its last observation");
      }
      if (last_time_ && not_after(time, *last_time_, model_.timing)) {
        ++at_last_row;
      } else if (last_time_ && i == at_last_row) {
        script_.add_events(*last_time_, 0);
      }
      script_.request(time);
    }

    Caveats caveats;
    std::size_t request = 0;
    predictor_.predict(script_, lane_, [&](int, const Stop& stop, double lead, auto estimates) {
      caveats.notice(model_.timing, stop, lead);
      const auto measured = request < at_last_row ? std::span(last_row_) : std::span<double>();
      write_estimates(model_, estimates, measured, forecast.table, order[request++]);
    });
    caveats.tell(model_.timing, forecast.notes);
    return forecast;
  }

 private:
  void open_script() {
    script_.clear();
    if (origin_) {
      script_.resume(*origin_);
    } else {
      script_.begin();
    }
  }

  [[nodiscard]] std::vector<double> row_of(const std::map<std::string, double>& values) const {
    std::vector<std::string> names = schema_.coordinates;
    names.insert(names.end(), schema_.covariates.begin(), schema_.covariates.end());
    names.insert(names.end(), schema_.events.begin(), schema_.events.end());
    std::vector<double> row(names.size(), std::numeric_limits<double>::quiet_NaN());
    for (const auto& [name, value] : values) {
      const auto found = std::find(names.begin(), names.end(), name);
      if (found == names.end()) {
        throw Error(ErrorCode::bad_option, "the model has no column called \"" + name + "\"");
      }
      if (std::isinf(value)) throw Error(ErrorCode::bad_option, name + " is infinite");
      const auto is_value = [number = value](const std::string& code) {
        return plain_number(code) == number;
      };
      if (std::ranges::none_of(schema_.missing, is_value)) row[found - names.begin()] = value;
    }
    return row;
  }

  std::shared_ptr<const PathForecaster> owner_;
  const JumpOde& model_;
  Schema schema_;
  ScaledRows rows_;
  Script script_;
  Predictor predictor_;
  Lane lane_;
  std::optional<double> origin_;
  std::optional<double> last_time_;
  std::vector<double> last_row_;
};

}  // namespace

std::unique_ptr<Tracker> PathForecaster::track() const {
  return std::make_unique<PathTracker>(shared_from_this());
}

}  // namespace driftline

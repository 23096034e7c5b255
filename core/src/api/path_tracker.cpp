#include <unordered_map>

#include "api/path_forecaster.hpp"
#include "base/messages.hpp"
#include "paths/jump_ode/caveats.hpp"
#include "paths/jump_ode/rollout/predictor.hpp"
#include "table/dataset/results.hpp"
#include "table/numbers.hpp"

namespace driftline {
namespace {

// The path stands at the last row, with that row's events still to come: a forecast at the time of
// an event is from just before it.
class PathTracker final : public Tracker {
 public:
  explicit PathTracker(std::shared_ptr<const PathForecaster> owner)
      : owner_(std::move(owner)),
        model_(owner_->model()),
        schema_(owner_->origin().schema),
        rows_(model_.shape, model_.scaling),
        schedule_(model_, rows_),
        predictor_(model_),
        state_(model_.shape),
        band_names_(table::band_names(schema_)) {
    schema_.id.clear();
    for (const auto* names : {&schema_.coordinates, &schema_.covariates, &schema_.events}) {
      for (const std::string& name : *names) places_.emplace(name, places_.size());
    }
    for (const std::string& code : schema_.missing) {
      if (const auto number = table::plain_number(code)) missing_.push_back(*number);
    }
  }

  void observe(const Time& when, const std::map<std::string, double>& values) override {
    const double time = table::parse_time(when, schema_);
    if (last_time_ && time <= *last_time_) {
      base::refuse_option("each observation must be later than the one before it");
    }
    last_row_ = row_of(values);
    rows_.append(last_row_, last_time_.has_value());
    open_schedule();
    if (last_time_) schedule_.add_events(*last_time_, 0);
    schedule_.add_measurements(time, rows_.size() - 1, {.input = true});
    predictor_.follow(schedule_, state_);
    if (schedule_.started()) origin_ = schedule_.origin();
    rows_.keep_only_last();
    last_time_ = time;
  }

  Forecast forecast(const Times& asked) override {
    const std::vector<double> times = table::parse_times(asked, schema_);
    const table::SortedTimes sorted(times);
    Forecast forecast{table::path_table(schema_, {""}, times, band_names_)};
    open_schedule();
    std::size_t at_last_row = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      const double time = sorted.times[i];
      if (last_time_ && !model_.timing.not_after(*last_time_, time)) {
        base::refuse_option("a tracker cannot forecast before its last observation");
      }
      if (last_time_ && model_.timing.not_after(time, *last_time_)) {
        ++at_last_row;
      } else if (last_time_ && i == at_last_row) {
        schedule_.add_events(*last_time_, 0);
      }
      schedule_.request(time);
    }

    paths::Caveats caveats;
    std::size_t request = 0;
    predictor_.predict(schedule_, state_, [&](int, const paths::TimePoint& point, double lead) {
      caveats.notice(model_.timing, point, lead);
      const auto measured = request < at_last_row ? std::span(last_row_) : std::span<double>();
      write_estimates(predictor_.estimates(measured), forecast.table, sorted.places[request++]);
    });
    caveats.tell(model_.timing, schema_.time_form, forecast.notes);
    return forecast;
  }

 private:
  void open_schedule() {
    schedule_.clear();
    if (origin_) {
      schedule_.resume(*origin_);
    } else {
      schedule_.begin();
    }
  }

  [[nodiscard]] std::vector<double> row_of(const std::map<std::string, double>& values) const {
    std::vector<double> row(schema_.width(), table::k_empty_cell);
    for (const auto& [name, value] : values) {
      const auto found = places_.find(name);
      if (found == places_.end()) {
        base::refuse_option("the model has no column called \"" + name + "\"");
      }
      if (std::isinf(value)) base::refuse_option(name + " is infinite");
      if (std::ranges::count(missing_, value) == 0) row[found->second] = value;
    }
    return row;
  }

  std::shared_ptr<const PathForecaster> owner_;
  const paths::JumpOde& model_;
  table::Schema schema_;
  paths::ScaledRows rows_;
  paths::Schedule schedule_;
  paths::Predictor predictor_;
  paths::PathState state_;
  std::vector<std::string> band_names_;
  std::unordered_map<std::string, std::size_t> places_;  // of each column, in a row
  std::vector<double> missing_;
  std::optional<double> origin_;
  std::optional<double> last_time_;
  std::vector<double> last_row_;
};

}  // namespace

std::unique_ptr<Tracker> PathForecaster::track() const {
  return std::make_unique<PathTracker>(shared_from_this());
}

}  // namespace driftline
